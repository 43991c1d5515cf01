package limits_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/domain/limits"
)

func TestEachOwnerGetsHalfOfWhatIsLeft(t *testing.T) {
	pool := limits.Pool{Max: 8}
	takeAll := func(owner string) (taken int, full bool) {
		for ; ; taken++ {
			if ok, full := pool.Acquire(owner); !ok {
				return taken, full
			}
		}
	}
	for i, share := range []int{4, 2, 1, 1, 0} {
		taken, full := takeAll(string(rune('a' + i)))
		assert.Equal(t, []any{share, i >= 3}, []any{taken, full})
	}
	pool.Release("a")
	taken, _ := takeAll("a")
	assert.Zero(t, taken, "a freed slot is kept for someone who has fewer")
	taken, _ = takeAll("e")
	assert.Equal(t, 1, taken)
}
