package install

import (
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

// notice says that a skill is going away, or returns "". It is only advice, so an install does not fail for want of it.
func (in *Installer) notice(ctx context.Context, id skill.ID) (text string) {
	whole, err := in.Hub.Skill(ctx, id.Namespace, id.Name)
	switch {
	case err != nil || whole.State == api.StateActive:
		return ""
	case whole.State == api.StateDeprecated:
		text = "it is deprecated"
	case whole.RetireAt != nil:
		text = "it is a zombie, due to be retired on " + whole.RetireAt.Format(time.DateOnly)
	default:
		text = "it is a zombie"
	}
	if whole.StateReason != "" {
		text += " (" + whole.StateReason + ")"
	}
	if whole.Successor != "" {
		text += ": use " + whole.Successor
	}
	return text
}
