package rest

import (
	"net/http"
	"strconv"

	"skillshub/internal/service/gateway"
)

func (s *Server) getUsage(c *call) (any, error) {
	return s.Usage.Of(c.ctx, c.caller, c.skill())
}

// setDates sets Deprecation (RFC 9745) and Sunset (RFC 8594), which spell a date in different ways.
func (c *call) setDates(dates *gateway.Dates) {
	if !dates.Deprecation.IsZero() {
		c.w.Header().Set("Deprecation", "@"+strconv.FormatInt(dates.Deprecation.Unix(), 10))
	}
	if sunset := dates.Sunset; !sunset.IsZero() {
		// RFC 9745 forbids a sunset before the deprecation, which an overdue zombie could have.
		if sunset.Before(dates.Deprecation) {
			sunset = dates.Deprecation
		}
		c.w.Header().Set("Sunset", sunset.UTC().Format(http.TimeFormat))
	}
}
