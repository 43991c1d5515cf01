package limits

import (
	"fmt"
	"strings"
)

const (
	// MaxMessage is how many bytes of a skill's message are kept.
	MaxMessage = 4096
	// MaxCode fits the longest error code that a manifest can declare.
	MaxCode = 512
)

// Cut returns text in at most limit bytes. If it was longer, its end says so.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	note := fmt.Sprintf("… [cut to %d bytes]", limit)
	return strings.ToValidUTF8(text[:limit-len(note)], "") + note
}

// CutFailure cuts a skill's code and message in place. Earlier releases stored them whole.
func CutFailure(code, message *string) {
	*code, *message = Cut(*code, MaxCode), Cut(*message, MaxMessage)
}
