package api

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"time"
)

const day = 24 * time.Hour

var leadingDays = regexp.MustCompile(`^(\d{1,5}(?:\.\d+)?)d(.*)$`)

// Duration is a length of time such as "90s", "60d" or "1d12h". In JSON it may
// also be a number of seconds.
type Duration time.Duration

// UnmarshalText reads Go's duration syntax, with days added.
func (d *Duration) UnmarshalText(text []byte) error {
	days, rest := 0.0, string(text)
	if match := leadingDays.FindStringSubmatch(rest); match != nil {
		days, _ = strconv.ParseFloat(match[1], 64)
		rest = "0s" + match[2]
	}
	clock, err := time.ParseDuration(rest)
	total := time.Duration(days*float64(day)) + clock
	if err != nil || clock < 0 || total < 0 {
		return fmt.Errorf("%q is not a duration: write a number and a unit, such as 90s, 12h or 60d", text)
	}
	*d = Duration(total)
	return nil
}

// UnmarshalJSON reads a string, or a number of seconds.
func (d *Duration) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data) + "s"
	}
	return d.UnmarshalText([]byte(text))
}

// MarshalText writes what UnmarshalText reads.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string {
	if length := time.Duration(d); length > 0 && length%day == 0 {
		return fmt.Sprintf("%dd", length/day)
	}
	return time.Duration(d).String()
}
