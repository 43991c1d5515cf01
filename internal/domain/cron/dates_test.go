package cron

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExpand(t *testing.T) {
	t.Parallel()
	// It is a Sunday, the clocks have just gone forward, and in UTC it is Monday.
	tick := parse(t, "@daily", "America/New_York").Local(at(t, "2030-03-10T23:30:00-04:00"))
	for text, want := range map[string]string{
		"{{date}}": "2030-03-10", "{{ yesterday }}..{{tomorrow}}": "2030-03-09..2030-03-11", "{{date-7d}}": "2030-03-03", "{{date + 1y}}": "2031-03-10",
		"{{week_start}}": "2030-03-04", "{{week_start-1w}}": "2030-02-25", "{{month_start-1mo}}": "2030-02-01", "{{month_end-1mo}}": "2030-02-28", "{{month}}": "2030-03",
		"{{now}}": "2030-03-10T23:30:00-04:00", "{{now-1d}}": "2030-03-09T22:30:00-05:00", "{{{{name}}": "{{name}}", "{ {date} }": "{ {date} }",
	} {
		got, err := Expand([]byte(`{"a":{"b":["`+text+`",12345678901234567890]}}`), tick)
		require.NoError(t, err)
		assert.Equal(t, `{"a":{"b":["`+want+`",12345678901234567890]}}`, string(got)) // JSONEq would round the number
	}
	got, err := Expand([]byte(`"{{date-1mo}}"`), at(t, "2030-03-31T00:00:00Z"))
	require.NoError(t, err)
	assert.Equal(t, `"2030-02-28"`, string(got))

	for _, text := range []string{"{{yesteday}}", "{{date-7}}", "{{date-1m}}", "{{now-1y}}", "{{}}"} {
		_, err := Expand([]byte(`"`+text+`"`), tick)
		assert.ErrorContains(t, err, text+`" is not a date`)
	}
}
