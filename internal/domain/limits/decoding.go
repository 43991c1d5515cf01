package limits

import (
	"bytes"
	"time"
)

const (
	// Negligible is the memory that a request may use with no reservation. The limits on requests in flight bound the sum.
	Negligible = 128 << 10
	// YAMLFactor is how many times its DecodeCost a document can take as YAML, or as a schema to compile.
	YAMLFactor = 4
)

// NewDecodingBudget returns a budget for DecodeCost. The densest bodies cost more than a share, so they are decoded one
// at a time, and leave a third of the budget to other callers.
func NewDecodingBudget(maxWait time.Duration) *FairBudget {
	return NewFairBudget("large JSON documents", 192<<20, 128<<20, maxWait)
}

// DecodeCost estimates the bytes that JSON takes as Go maps and slices, which for `{"a":0},` is over 50 times its length.
// It does not parse, so punctuation inside a string counts too.
func DecodeCost(text []byte) int64 {
	const objectBytes, valueBytes = 320, 64
	count := func(mark byte) int64 { return int64(bytes.Count(text, []byte{mark})) }
	return int64(len(text)) + objectBytes*count('{') + valueBytes*(count('[')+count(',')+count(':')+count('\n'))
}
