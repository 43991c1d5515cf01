package cron

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	gocron "github.com/netresearch/go-cron"
)

const (
	fiveFields  = gocron.Minute | gocron.Hour | gocron.Dom | gocron.Month | gocron.Dow
	specialDays = gocron.DomL | gocron.DomW | gocron.DowNth | gocron.DowLast
)

// lastOfWeekday is the usual spelling of a month's last Friday, "5L", which the library writes "5#L".
var lastOfWeekday = regexp.MustCompile(`\b([0-7]|sun|mon|tue|wed|thu|fri|sat)l\b`)

// parseFields reads five fields or one word, in lower case. It returns nil if they are not valid.
func parseFields(words []string) *gocron.SpecSchedule {
	last := len(words) - 1
	text := strings.Join(append(words[:last:last], lastOfWeekday.ReplaceAllString(words[last], "$1#l")), " ")
	parser := gocron.MustNewParser(fiveFields | specialDays | gocron.Descriptor | gocron.DowOrDom)
	parsed, _ := parser.WithMaxSearchYears(searchYears).Parse(text) // its errors name the library's options
	fields, _ := parsed.(*gocron.SpecSchedule)
	return fields
}

var fieldHelp = []struct{ name, values string }{
	{"minute", "0 to 59"},
	{"hour", "0 to 23"},
	{"day", "1 to 31, L for the last, L-2 for two days before it, 15W for the weekday nearest the 15th, or LW"},
	{"month", "1 to 12, or jan to dec"},
	{"weekday", "0 to 7, sun to sat, mon#1 to mon#5 for a month's first to fifth Monday, or monL for its last"},
}

// explain says why parseFields refused an expression, by trying each field alone.
func explain(expression string, words []string) error {
	if len(words) == len(fieldHelp) {
		for i, help := range fieldHelp {
			alone := slices.Repeat([]string{"*"}, len(words))
			if alone[i] = words[i]; parseFields(alone) == nil {
				return fmt.Errorf("in %q, the %s %q is not valid: write %s; or *, a list (1,3), a range (1-5) or a step within the range (*/2)",
					expression, help.name, words[i], help.values)
			}
		}
	}
	return fmt.Errorf("%q names no times: write five fields, or @hourly, @daily, @weekly, @monthly or @yearly", expression)
}
