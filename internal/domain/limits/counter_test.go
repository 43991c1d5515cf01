package limits

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestCountersAdmitExactlyTheirLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(0, 4).Draw(t, "limit")
		keyed := KeyedCounter[int]{Max: limit}
		plain := [...]Counter{{Max: limit}, {Max: limit}}
		var held [len(plain)]int
		keys := rapid.IntRange(0, len(plain)-1)
		t.Repeat(map[string]func(*rapid.T){
			"acquire": func(t *rapid.T) {
				key := keys.Draw(t, "key")
				free := held[key] < limit
				require.Equal(t, free, plain[key].Acquire())
				require.Equal(t, free, keyed.Acquire(key))
				if free {
					held[key]++
				}
			},
			"release": func(t *rapid.T) {
				key := keys.Draw(t, "key")
				if held[key] > 0 {
					plain[key].Release()
					keyed.Release(key)
					held[key]--
				}
				_, kept := keyed.inFlight[key]
				require.Equal(t, held[key] > 0, kept, "an idle key is forgotten")
			},
		})
	})
}
