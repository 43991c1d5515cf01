package lifecycle

import (
	"cmp"
	"iter"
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
	if zombie.State == api.StateZombie && s.isKept(zombie, map[int64]bool{}) {
		return nil
	}
	return s.Policy.RetireAt(zombie.Life)
}

// KeptBy lists what keeps a zombie from being retired, with the names that the viewer may see.
func (s *Service) KeptBy(viewer access.Caller, zombie *skill.Skill) (keepers []api.Keeper) {
	if zombie.State != api.StateZombie {
		return nil
	}
	for keeper, visible := range s.keepers(viewer, zombie, map[int64]bool{zombie.Row: false}) {
		if !visible {
			keeper.Name = ""
		}
		keepers = append(keepers, keeper)
	}
	slices.SortFunc(keepers, func(a, b api.Keeper) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	keepers = slices.Compact(keepers)
	return keepers[:min(len(keepers), maxKeepers)]
}

// isKept reports whether a zombie has any keeper. known holds the answers so far, and false for a skill that is
// being asked about, so that zombies in a ring do not keep each other.
func (s *Service) isKept(zombie *skill.Skill, known map[int64]bool) bool {
	if _, asked := known[zombie.Row]; !asked {
		known[zombie.Row] = false
		for range s.keepers(sweeper, zombie, known) {
			known[zombie.Row] = true
			break
		}
	}
	return known[zombie.Row]
}

// keepers yields each keeper, and whether the viewer may see its name.
// Only admins and the namespaces that it trusts count: a stranger must not be able to keep a dead skill listed.
func (s *Service) keepers(viewer access.Caller, zombie *skill.Skill, known map[int64]bool) iter.Seq2[api.Keeper, bool] {
	return func(yield func(api.Keeper, bool) bool) {
		namespace := s.Catalog.Namespace(zombie.Namespace)
		if namespace == nil {
			return
		}
		trusted, isAdmin, wanted := access.Trusted(namespace), viewer.Can(api.ScopeAdmin, zombie.Namespace), true
		add := func(kind, name string, visible bool) {
			wanted = wanted && yield(api.Keeper{Kind: kind, Name: name}, visible)
		}
		stays := func(user *catalog.Entry) bool {
			return user.State.Live() || user.State == api.StateZombie && (user.Pinned || s.isKept(user.Skill, known))
		}
		addUsers := func(kind string, users []*catalog.Entry) {
			for _, user := range users {
				if wanted && trusted.Match(user.Namespace) && stays(user) {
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
	}
}
