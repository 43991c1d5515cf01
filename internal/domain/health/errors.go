package health

import (
	"cmp"
	"strings"

	"skillshub/api"
)

const (
	// MaxErrorCodes is how many of a skill's codes are counted apart. A skill, or a report, can invent any number.
	MaxErrorCodes = 50

	maxCode, maxMessage, maxStderr = 100, 1000, 4 << 10
)

// Errors counts one skill's errors by code.
type Errors map[string]api.RecentError

// Add adds errors, whether they came earlier or later. It cuts their texts to what is stored.
func (all Errors) Add(e api.RecentError) {
	e.Code = storable(e.Code[:min(len(e.Code), maxCode)])
	e.LastMessage = storable(e.LastMessage[:min(len(e.LastMessage), maxMessage)])
	e.LastStderr = storable(e.LastStderr[max(0, len(e.LastStderr)-maxStderr):])
	if _, known := all[e.Code]; e.Code == "" || !known && len(all) >= MaxErrorCodes {
		e.Code = api.OtherErrors
	}
	earlier := all[e.Code]
	if earlier.LastAt.After(e.LastAt) {
		earlier, e = e, earlier
	}
	e.Count += earlier.Count
	e.LastMessage, e.LastStderr = cmp.Or(e.LastMessage, earlier.LastMessage), cmp.Or(e.LastStderr, earlier.LastStderr)
	all[e.Code] = e
}

// storable drops what PostgreSQL refuses in a text. It copies, so that a cut of a huge reply does not keep all of it in memory.
func storable(text string) string {
	return strings.Clone(strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", ""))
}
