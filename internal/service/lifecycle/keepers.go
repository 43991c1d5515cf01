package lifecycle

import (
	"cmp"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
)

const maxKeepers = 20

// RetireAt returns when a zombie is due to be retired, or nil while it is pinned or kept.
func (s *Service) RetireAt(zombie *skill.Skill) *time.Time {
	if len(s.KeptBy(sweeper, zombie)) > 0 {
		return nil
	}
	return s.Policy.RetireAt(zombie.Life)
}

// KeptBy lists what keeps a zombie from being retired, with the names that the viewer may see.
// Only admins and the namespaces that it trusts count: a stranger must not be able to keep a dead skill listed.
func (s *Service) KeptBy(viewer access.Caller, zombie *skill.Skill) []api.Keeper {
	if zombie.State != api.StateZombie {
		return nil
	}
	return s.keepers(viewer, zombie, map[int64]bool{zombie.Row: false})
}

// stays reports whether a skill is live, or a zombie that will not be retired. known holds the answers so far, and
// false for a skill that is being asked about, so that zombies in a ring do not keep each other.
func (s *Service) stays(user *skill.Skill, known map[int64]bool) bool {
	if user.State != api.StateZombie {
		return user.State.Live()
	}
	if _, asked := known[user.Row]; !asked {
		known[user.Row] = false
		known[user.Row] = user.Pinned || len(s.keepers(sweeper, user, known)) > 0
	}
	return known[user.Row]
}

func (s *Service) keepers(viewer access.Caller, zombie *skill.Skill, known map[int64]bool) (keepers []api.Keeper) {
	namespace := s.Catalog.Namespace(zombie.Namespace)
	if namespace == nil {
		return nil
	}
	trusted, isAdmin := access.Trusted(namespace), viewer.Can(api.ScopeAdmin, zombie.Namespace)
	add := func(kind, name string, visible bool) {
		if !visible {
			name = ""
		}
		keepers = append(keepers, api.Keeper{Kind: kind, Name: name})
	}
	addUsers := func(kind string, users []*catalog.Entry) {
		for _, user := range users {
			if trusted.Match(user.Namespace) && s.stays(user.Skill, known) {
				add(kind, user.String(), user.VisibleTo(viewer))
			}
		}
	}

	addUsers(api.KeeperDependent, s.Catalog.Referrers(zombie.ID))
	addUsers(api.KeeperFallback, s.Catalog.FallingBackOn(zombie.ID))
	if zombie.Claim == skill.Provided {
		add(api.KeeperPlugin, zombie.Plugin, true)
	}
	for capability, bound := range s.Catalog.Settings().Bindings {
		if s.Catalog.Successor(sweeper, bound).ID.Key() == zombie.Key() {
			add(api.KeeperBinding, capability, true)
		}
	}
	for _, hook := range s.Catalog.Hooks().Stored {
		if hook.Runs(zombie.ID) {
			add(api.KeeperHook, hook.Name, isAdmin && viewer.Namespaces.Cover(hook.Namespaces...))
		}
	}
	for _, schedule := range zombie.Schedules {
		if creator, err := s.Auth.Recall(schedule.Creator); err == nil && creator.Namespaces.Overlap(trusted) {
			add(api.KeeperSchedule, schedule.Name, isAdmin || viewer.ID == schedule.Creator)
		}
	}

	slices.SortFunc(keepers, func(a, b api.Keeper) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	keepers = slices.Compact(keepers)
	return keepers[:min(len(keepers), maxKeepers)]
}
