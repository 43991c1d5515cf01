package hook

import (
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/limits"
)

// MaxHooks limits the time that hooks add to every call.
const MaxHooks = 1000

// CheckRoom refuses to add count hooks beside others, if the hub is full or the caller has had its share.
// An admin can make more tokens, so a share belongs to top-level namespaces. A hub admin may fill the hub.
func CheckRoom(caller access.Caller, others []*hookrule.Hook, count int) error {
	if total := len(others) + count; total > MaxHooks {
		return api.Problemf(api.CodeConflict, "the hub would have %d hooks, and may have %d: delete some, or merge their conditions",
			total, MaxHooks)
	}
	if caller.Namespaces.Cover(access.Everywhere) {
		return nil
	}
	var team access.Patterns
	for _, pattern := range caller.Namespaces {
		top, _, _ := strings.Cut(pattern, ".")
		team = append(team, top+".*")
	}
	held := 0
	for _, hook := range others {
		if slices.ContainsFunc(hook.Namespaces, func(pattern string) bool { return team.Cover(pattern) }) {
			held++
		}
	}
	if beforeLast := count - 1; !limits.WithinShare(held+beforeLast, MaxHooks-len(others)-beforeLast) {
		return api.Problemf(api.CodeConflict, "%q would have more than its share of the hub's %d hooks: delete some of its %d, or merge them",
			[]string(team), MaxHooks, held)
	}
	return nil
}
