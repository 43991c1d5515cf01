package cron

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func FuzzCron(f *testing.F) {
	zone, err := Zone("Europe/Berlin")
	require.NoError(f, err)
	for _, expression := range []string{"*/15 2-4 L jan,mar mon-fri", "0 0 29 2 *", "@daily", "@every 90s"} {
		f.Add(expression, uint32(1900000000))
	}
	f.Fuzz(func(t *testing.T, expression string, seconds uint32) {
		if schedule, err := Parse(expression, zone); err == nil {
			from := time.Unix(int64(seconds), 0)
			require.True(t, schedule.Next(from).After(from), "a schedule that was accepted must tick")
		}
	})
}
