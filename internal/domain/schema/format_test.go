package schema

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnOffsetMayLackItsColon(t *testing.T) {
	t.Parallel()
	for offset, want := range map[string]bool{
		"+0000": true, "-0530": true, "+05:30": true, "+2400": false, "+0060": false, "+000": false, "+00000": false, "Z+0000": false,
	} {
		assert.Equal(t, want, formats["date-time"]("2021-01-17T12:34:00.000"+offset), offset)
		assert.Equal(t, want, formats["time"]("12:34:00"+offset), offset)
	}
}
