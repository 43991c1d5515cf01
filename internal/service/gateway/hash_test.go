package gateway

import (
	"bytes"
	"crypto/sha256"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"skillshub/internal/adapter/postgres"
)

func TestNumbersHashAlikeExactlyIfTheyAreEqual(t *testing.T) {
	t.Parallel()
	number := rapid.StringMatching(`-?(0|1[01]{0,2})(\.[01]{1,2}|\.0{20}[01])?([eE][+-]?0?[012])?`)
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOfN(number, 20, 20).Draw(t, "numbers")
		for _, a := range numbers {
			for _, b := range numbers {
				x, _ := new(big.Rat).SetString(a)
				y, _ := new(big.Rat).SetString(b)
				alike := bytes.Equal(hashParams([]byte(`{"n":`+a+`,"s":"\u0061"}`)), hashParams([]byte(`{"s":"a","n":`+b+`}`)))
				assert.Equal(t, x.Cmp(y) == 0, alike, "%s and %s", a, b)
			}
		}
	})
}

func TestAClaimOfAnEarlierReleaseMatchesItsRepeat(t *testing.T) {
	t.Parallel()
	stored := sha256.Sum256([]byte(`{"amount":1,"id":12345678901234567891}`))
	repeat := func(params string) bool {
		claim := postgres.Claim{ParamsHash: roundedHash([]byte(params)), ExactHash: hashParams([]byte(params))}
		return sameParams(&postgres.Claimed{ParamsHash: stored[:]}, claim)
	}
	assert.True(t, repeat(`{"id":12345678901234567891,"amount":1.000000000000000001}`))
	assert.False(t, repeat(`{"id":12345678901234567891,"amount":2}`))
}
