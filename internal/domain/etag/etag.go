// Package etag keeps a write from replacing what its sender has not seen, by HTTP's If-Match and If-None-Match.
package etag

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"skillshub/api"
)

// Any matches whatever exists, and None matches nothing.
const (
	Any  = "*"
	None = `""`
)

// Of returns the tag of a value that JSON can hold, with its quotes.
func Of(value any) string {
	encoded, _ := json.Marshal(value) // the callers' values were decoded from JSON
	sum := sha256.Sum256(encoded)
	return fmt.Sprintf(`"%x"`, sum[:12])
}

// Condition holds a request's two headers. The zero value allows any write.
type Condition struct{ IfMatch, IfNoneMatch string }

// Check holds the condition against the current tag, which is "" if there is no such thing.
// It must run under the lock that the write takes.
func (c Condition) Check(what, current string) error {
	switch {
	case c.IfMatch != "" && current == "":
		return api.Problemf(api.CodePreconditionFailed, "%.200s has been deleted, or never existed, so nothing was changed", what)
	case c.IfMatch != "" && !lists(c.IfMatch, current):
		return api.Problemf(api.CodePreconditionFailed, "%.200s has changed since you read it, so nothing was changed: read it again", what)
	case current != "" && lists(c.IfNoneMatch, current):
		return api.Problemf(api.CodePreconditionFailed, "%.200s already exists: choose another name, or edit that one", what)
	}
	return nil
}

// lists ignores the mark of a weak tag, which a proxy adds when it compresses a reply.
func lists(header, tag string) bool {
	for listed := range strings.SplitSeq(header, ",") {
		if listed = strings.TrimPrefix(strings.TrimSpace(listed), "W/"); listed == Any || listed == tag {
			return true
		}
	}
	return false
}
