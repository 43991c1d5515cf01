package gateway

import (
	"cmp"
	"fmt"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// Dates says since when a skill is not recommended, and when it is due to stop answering. A date that is not known is zero.
type Dates struct{ Deprecation, Sunset time.Time }

// warn adds to a reply what its caller should know of the release that it asked for.
func (s *Service) warn(caller access.Caller, t *target, reply *Reply) {
	reply.Warnings = nil // a replay may have stored some that no longer hold
	release := cmp.Or(t.asked, t.release)
	if t.State == api.StateActive && !release.Yanked {
		return
	}
	reply.Dates = &Dates{Deprecation: t.DeprecatedAt}
	successor := s.Catalog.LiveSuccessor(caller, t.Entry)
	add := func(code, message, reason string) {
		if reason != "" {
			message += " (" + reason + ")"
		}
		if successor != "" {
			message += ": use " + successor
		}
		reply.Warnings = append(reply.Warnings, api.Warning{Code: code, Message: message, Successor: successor})
	}

	if deprecated, reason := t.Deprecation(); deprecated {
		add(api.WarningDeprecated, t.String()+" is deprecated", reason)
	}
	if t.Mark != nil {
		message := t.String() + " is a zombie"
		reply.Dates.Deprecation = cmp.Or(reply.Dates.Deprecation, t.Mark.At)
		if due := s.RetireAt(t.Skill); due != nil {
			reply.Dates.Sunset, message = *due, message+", due to be retired on "+due.Format(time.DateOnly)
		}
		add(api.WarningZombie, message, t.Reason)
	}
	if release.Yanked {
		message := fmt.Sprintf("%s@%s is yanked", t.ID, release.Version)
		if t.Current != nil {
			message += fmt.Sprintf(", and the current version is %s", t.Current.Version)
		}
		reply.Dates.Deprecation = cmp.Or(reply.Dates.Deprecation, release.YankedAt)
		add(api.WarningYanked, message, "")
	}
}
