package cron

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func parse(t require.TestingT, expression, zoneName string) Schedule {
	zone, err := Zone(zoneName)
	require.NoError(t, err)
	s, err := Parse(expression, zone)
	require.NoError(t, err)
	return s
}

func at(t require.TestingT, text string) time.Time {
	moment, err := time.Parse(time.RFC3339, text)
	require.NoError(t, err)
	return moment
}

func TestNext(t *testing.T) {
	t.Parallel()
	for name, c := range map[string][]string{
		"the gap":             {"30 2 * * *", "America/New_York", "2030-03-09T12:00:00Z", "2030-03-10T03:00:00-04:00", "2030-03-11T02:30:00-04:00"},
		"many in the gap":     {"*/20 2 * * *", "Europe/Berlin", "2030-03-30T12:00:00Z", "2030-03-31T03:00:00+02:00", "2030-04-01T02:00:00+02:00"},
		"the doubled hour":    {"30 1 * * *", "America/New_York", "2030-11-02T12:00:00Z", "2030-11-03T01:30:00-04:00", "2030-11-04T01:30:00-05:00"},
		"saved inside it":     {"30 1 * * *", "America/New_York", "2030-11-03T01:10:00-05:00", "2030-11-04T01:30:00-05:00"},
		"hourly through it":   {"@hourly", "America/New_York", "2030-11-03T00:30:00-04:00", "2030-11-03T01:00:00-04:00", "2030-11-03T01:00:00-05:00", "2030-11-03T02:00:00-05:00"},
		"no midnight":         {"@daily", "America/Sao_Paulo", "2018-11-03T12:00:00Z", "2018-11-04T01:00:00-02:00", "2018-11-05T00:00:00-02:00"},
		"day or weekday":      {"0 8 13 * FRI", "UTC", "2030-03-07T00:00:00Z", "2030-03-08T08:00:00Z", "2030-03-13T08:00:00Z"},
		"7 is Sunday":         {" 0  8 * *\t7 ", "Asia/Shanghai", "2030-03-01T00:00:00Z", "2030-03-03T08:00:00+08:00"},
		"the last day":        {"0 0 L * *", "UTC", "2030-02-01T00:00:00Z", "2030-02-28T00:00:00Z", "2030-03-31T00:00:00Z"},
		"the first Monday":    {"0 8 * * 1#1", "UTC", "2030-03-01T00:00:00Z", "2030-03-04T08:00:00Z", "2030-04-01T08:00:00Z"},
		"Sunday as 7#2":       {"0 8 ? * 7#2", "UTC", "2030-03-01T00:00:00Z", "2030-03-10T08:00:00Z"},
		"the last Friday":     {"0 8 ? * 5L", "UTC", "2030-03-01T00:00:00Z", "2030-03-29T08:00:00Z", "2030-04-26T08:00:00Z"},
		"first and last":      {"0 8 * * MON#1,FRIL,sat#L", "UTC", "2030-03-01T00:00:00Z", "2030-03-04T08:00:00Z", "2030-03-29T08:00:00Z", "2030-03-30T08:00:00Z"},
		"the nearest weekday": {"0 8 15W * ?", "UTC", "2030-06-01T00:00:00Z", "2030-06-14T08:00:00Z", "2030-07-15T08:00:00Z"},
		"the last weekday":    {"0 8 LW * *", "UTC", "2030-03-01T00:00:00Z", "2030-03-29T08:00:00Z"},
		"before the last day": {"0 8 L-2 * *", "UTC", "2030-02-01T00:00:00Z", "2030-02-26T08:00:00Z"},
		"forty years' wait":   {"0 0 * 2 1#5", "Europe/Berlin", "2072-03-01T00:00:00Z", "2112-02-29T00:00:00+01:00"},
		"eight years' wait":   {"0 0 29 2 *", "Europe/Berlin", "2096-03-01T00:00:00Z", "2104-02-29T00:00:00+01:00"},
		"elapsed time":        {"@every 1d", "Europe/Berlin", "2030-03-30T12:00:00.5+01:00", "2030-03-31T13:00:00+02:00"},
		"the shortest every":  {"@every 1s", "UTC", "2030-01-01T00:00:00Z", "2030-01-01T00:00:01Z", "2030-01-01T00:00:02Z"},
	} {
		s := parse(t, c[0], c[1])
		var got []string
		for _, tick := range s.Preview(s.Next(at(t, c[2])), len(c)-3) {
			got = append(got, tick.Format(time.RFC3339))
		}
		assert.Equal(t, c[3:], got, name)
	}
}

func TestParseRefuses(t *testing.T) {
	t.Parallel()
	for expression, why := range map[string]string{
		"": "0 fields", "0 0 8 * * *": "6 fields", "61 * * * *": "61", "0 0 30 2 *": "never", "0 0 31 4,6 *": "never", "@reboot": "@reboot",
		"0 8 * * 1#6": `the weekday "1#6" is not valid: write 0 to 7`, "0 8 * * L": "the weekday", "0 8 32W * *": `the day "32w"`,
		"H 8 * * *": "the minute", "0 24 * * *": "the hour", "0 8 * 13 *": "the month", "@fortnightly": "@weekly", "0 8 30W 2 *": "never",
		"@every": "not a duration", "@every 500ms": "whole seconds", "@every 1.5s": "whole seconds", "TZ=UTC 0 8 * * *": "timezone", "@manual": "@manual",
	} {
		_, err := Parse(expression, time.UTC)
		assert.ErrorContains(t, err, why, expression)
	}
	for _, name := range []string{"", "Local", "Mars/Olympus", "+08:00"} {
		_, err := Zone(name)
		assert.ErrorContains(t, err, "IANA", name)
	}
}

// nearChange draws a zone, and a moment up to a day before one of its clock changes.
func nearChange(t *rapid.T) (zone string, from time.Time) {
	zone = rapid.SampledFrom([]string{
		"America/New_York", "Europe/Dublin", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Pacific/Chatham", "Antarctica/Troll", "Africa/Cairo", "Pacific/Apia",
	}).Draw(t, "zone")
	from = time.Date(rapid.IntRange(2010, 2045).Draw(t, "year"), time.Month(rapid.IntRange(1, 12).Draw(t, "month")), 1, 0, 0, 0, 0, time.UTC)
	if _, change := parse(t, "@daily", zone).zonePeriod(from); !change.IsZero() {
		from = change.Truncate(time.Minute)
	}
	return zone, from.Add(-time.Duration(rapid.IntRange(1, 24*60).Draw(t, "lead")) * time.Minute)
}

// The reference watches a clock minute by minute.
func TestTicksAroundClockChanges(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		zone, from := nearChange(t)
		minute, hour := rapid.IntRange(0, 59).Draw(t, "minute"), rapid.SampledFrom([]int{0, 1, 2, 3, 23}).Draw(t, "hour")
		daily, hourly := parse(t, fmt.Sprintf("%d %d * * *", minute, hour), zone), parse(t, fmt.Sprintf("%d * * * *", minute), zone)
		wall := func(now time.Time) time.Time { return now.Add(daily.offset(now)).UTC() }

		nextDaily, nextHourly := daily.Next(from), hourly.Next(from)
		furthest := wall(from.Add(-3 * time.Hour))
		for now := from.Add(-3 * time.Hour); now.Before(from.Add(50 * time.Hour)); now = now.Add(time.Minute) {
			reached := false
			for furthest.Before(wall(now)) {
				furthest = furthest.Add(time.Minute)
				reached = reached || furthest.Hour() == hour && furthest.Minute() == minute
			}
			if !now.After(from) {
				continue
			}
			if reached != now.Equal(nextDaily) || (wall(now).Minute() == minute) != now.Equal(nextHourly) {
				t.Fatalf("at %s, the next ticks are %s and %s", daily.Local(now), nextDaily, nextHourly)
			}
			if reached {
				nextDaily = daily.Next(now)
			}
			if now.Equal(nextHourly) {
				nextHourly = hourly.Next(now)
			}
		}
	})
}
