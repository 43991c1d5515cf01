// Package cron says when a schedule ticks, and what to do with the ticks that are due.
//
// An expression that names hours follows the wall clock. A time that the clock
// shows twice ticks the first time only, and the times that it jumps over tick
// once, at the jump. An expression for every hour ticks whenever the clock
// matches it, and "@every" counts elapsed time from the tick before.
package cron

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // an image may have no zone files

	gocron "github.com/netresearch/go-cron"

	"skillshub/api"
)

const (
	maxExpression = 500
	maxEvery      = 3650 * 24 * time.Hour
	allHours      = 1<<24 - 1
	// searchYears spans the longest wait for a fifth Monday in February.
	searchYears = 41
)

// Schedule is an expression in a time zone.
type Schedule struct {
	zone *time.Location
	// Either every or fields is set. fields is only asked about wall times, written as UTC.
	every  time.Duration
	fields *gocron.SpecSchedule
}

// Zone returns the time zone with an IANA name.
func Zone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	// These would mean something else on each replica.
	if err != nil || name == "" || name == "Local" || name == "localtime" {
		return nil, fmt.Errorf("%.70q is not a time zone: write an IANA name, such as Europe/Berlin or UTC", name)
	}
	return zone, nil
}

// Parse reads five fields, a word such as "@daily", or "@every" and a duration.
func Parse(expression string, zone *time.Location) (Schedule, error) {
	words := strings.Fields(strings.ToLower(expression))
	switch {
	case len(expression) > maxExpression:
		return Schedule{}, fmt.Errorf("the expression has %d bytes: shorten it to %d", len(expression), maxExpression)
	case strings.Contains(expression, "="):
		return Schedule{}, fmt.Errorf(`%q contains "=": give the time zone in the timezone field`, expression)
	case len(words) > 0 && words[0] == "@every":
		return parseEvery(strings.Join(words[1:], ""), zone)
	case len(words) != 5 && (len(words) != 1 || words[0][0] != '@'):
		return Schedule{}, fmt.Errorf(`%q has %d fields: write minute, hour, day, month and weekday, as in "0 8 * * mon", or else "@every 90s"`,
			expression, len(words))
	}
	fields := parseFields(words)
	if fields == nil {
		return Schedule{}, explain(expression, words)
	}
	fields.Location = time.UTC
	if fields.Next(time.Unix(0, 0).UTC()).IsZero() {
		return Schedule{}, fmt.Errorf("%q never comes: name a day that its months have, or L for the last", expression)
	}
	return Schedule{zone: zone, fields: fields}, nil
}

func parseEvery(text string, zone *time.Location) (Schedule, error) {
	var length api.Duration
	if err := length.UnmarshalText([]byte(text)); err != nil {
		return Schedule{}, err
	}
	every := time.Duration(length)
	if every < time.Second || every > maxEvery || every%time.Second != 0 {
		return Schedule{}, fmt.Errorf("@every %s is out of range: give whole seconds, from 1s to %s", text, api.Duration(maxEvery))
	}
	return Schedule{zone: zone, every: every}, nil
}

// Local returns a moment in the schedule's zone.
func (s Schedule) Local(at time.Time) time.Time { return at.In(s.zone) }

// Next returns the first tick after a moment, in the schedule's zone.
func (s Schedule) Next(after time.Time) time.Time {
	after = after.Truncate(time.Second)
	if s.fields == nil {
		return s.Local(after.Add(s.every))
	}
	byWallClock := s.fields.Hour&allHours != allHours
	// Each round searches one period in which the zone's offset stays the same.
	for within := after; ; {
		start, end := s.zonePeriod(within)
		offset := s.offset(within)
		from := after.Add(offset)
		if byWallClock && !start.IsZero() {
			before := start.Add(-time.Second)
			if shown := before.Add(s.offset(before)); shown.After(from) {
				from = shown
			}
		}
		wall := s.fields.Next(from.UTC())
		if tick := wall.Add(-offset); end.IsZero() || tick.Before(end) {
			return s.Local(tick)
		} else if byWallClock && wall.Before(end.Add(s.offset(end))) {
			return s.Local(end)
		}
		within, after = end, end.Add(-time.Second)
	}
}

// Preview returns a tick and those that follow it.
func (s Schedule) Preview(tick time.Time, count int) []time.Time {
	ticks := make([]time.Time, count)
	for i := range ticks {
		ticks[i], tick = s.Local(tick), s.Next(tick)
	}
	return ticks
}

func (s Schedule) offset(at time.Time) time.Duration {
	_, seconds := s.Local(at).Zone()
	return time.Duration(seconds) * time.Second
}

func (s Schedule) zonePeriod(at time.Time) (start, end time.Time) {
	start, end = s.Local(at).ZoneBounds()
	if !end.IsZero() && !end.After(at) {
		// Past a zone's table, ZoneBounds ends a leap year one day early.
		end = end.Add(24 * time.Hour)
	}
	return start, end
}
