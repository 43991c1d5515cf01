package rest

import (
	"strings"

	"skillshub/internal/domain/etag"
)

// condition reads If-Match and If-None-Match. An If-Match that is sent empty, as by a script whose variable is unset, matches nothing.
func (c *call) condition() etag.Condition {
	condition := etag.Condition{
		IfMatch: strings.Join(c.Header.Values("If-Match"), ","), IfNoneMatch: strings.Join(c.Header.Values("If-None-Match"), ","),
	}
	if condition.IfMatch == "" && c.Header.Values("If-Match") != nil {
		condition.IfMatch = etag.None
	}
	return condition
}

// tagged sends a reply with its ETag, unless err is set.
func tagged[T any](c *call, tagOf func(T) string, reply T, err error) (any, error) {
	if err == nil {
		c.w.Header().Set("ETag", tagOf(reply))
	}
	return reply, err
}
