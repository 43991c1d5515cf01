package cron

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// In JSON, "{{" can only stand inside a string, and a match cannot leave it.
	placeholder = regexp.MustCompile(`\{\{\{\{|\{\{[^{}"]*\}\}`)
	relative    = regexp.MustCompile(`^([a-z_]+)(?:([+-]\d{1,4})(mo|[mhdwy]))?$`)
)

// Expand replaces the date placeholders in a JSON document, for a tick in its zone. A placeholder is a name with an
// optional shift, as in {{date-7d}}; "{{{{" stands for "{{".
func Expand(document []byte, tick time.Time) ([]byte, error) {
	var first error
	expanded := placeholder.ReplaceAllFunc(document, func(match []byte) []byte {
		if string(match) == "{{{{" {
			return match[:2]
		}
		text, err := date(strings.ReplaceAll(string(match[2:len(match)-2]), " ", ""), tick)
		if err != nil && first == nil {
			first = fmt.Errorf("%.70s is not a date: %w", strconv.Quote(string(match)), err)
		}
		return []byte(text)
	})
	return expanded, first
}

var errUnknownDate = errors.New(`write date, yesterday, tomorrow, week_start, month_start, month_end, month or now, ` +
	`with a shift if wanted, as in {{date-7d}} (d, w, mo or y; for now, m, h, d or w); "{{{{" gives a plain "{{"`)

func date(text string, tick time.Time) (string, error) {
	parts := relative.FindStringSubmatch(text)
	if parts == nil {
		return "", errUnknownDate
	}
	name, unit := parts[1], parts[3]
	count, _ := strconv.Atoi(parts[2]) // 0 with no shift
	if name == "now" {
		return moment(tick, count, unit)
	}

	// Days are counted in UTC, where each has a midnight and 24 hours.
	day := time.Date(tick.Year(), tick.Month(), tick.Day(), 0, 0, 0, 0, time.UTC)
	switch unit {
	case "d":
		day = day.AddDate(0, 0, count)
	case "w":
		day = day.AddDate(0, 0, 7*count)
	case "mo":
		day = addMonths(day, count)
	case "y":
		day = addMonths(day, 12*count)
	case "m", "h":
		return "", errUnknownDate
	}
	switch name {
	case "date", "today":
	case "yesterday":
		day = day.AddDate(0, 0, -1)
	case "tomorrow":
		day = day.AddDate(0, 0, 1)
	case "week_start":
		day = day.AddDate(0, 0, -(int(day.Weekday())+6)%7)
	case "month_start":
		day = day.AddDate(0, 0, 1-day.Day())
	case "month_end":
		day = monthEnd(day, 0)
	case "month":
		return day.Format("2006-01"), nil
	default:
		return "", errUnknownDate
	}
	return day.Format(time.DateOnly), nil
}

func moment(tick time.Time, count int, unit string) (string, error) {
	length, known := map[string]time.Duration{"": 0, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour}[unit]
	if !known {
		return "", errUnknownDate
	}
	return tick.Add(time.Duration(count) * length).Format(time.RFC3339), nil
}

// addMonths stays inside the month it lands in: a month before 31 March is in February.
func addMonths(day time.Time, months int) time.Time {
	end := monthEnd(day, months)
	return end.AddDate(0, 0, min(day.Day()-end.Day(), 0))
}

func monthEnd(day time.Time, monthsLater int) time.Time {
	return time.Date(day.Year(), day.Month()+time.Month(monthsLater)+1, 0, 0, 0, 0, 0, time.UTC)
}
