package skill

import (
	"fmt"
	"slices"
	"strings"

	"skillshub/api"
)

// MaxClosure bounds how many releases one skill may need, directly or not.
const MaxClosure = 1000

// Lookup finds a skill that a dependency names. It returns nil for one that is
// missing, or that the asker may not see.
type Lookup func(ID) *Skill

// WithWithdrawn finds a skill as if it had not been retired, and none of its releases yanked.
func (lookup Lookup) WithWithdrawn(id ID) *Skill {
	found := lookup(id)
	if found == nil {
		return nil
	}
	found = found.Clone()
	found.State = api.StateActive
	for _, release := range found.Releases {
		release.Yanked = false
	}
	return found
}

// Pinned is a dependency at the release that its range picked.
type Pinned struct {
	Skill   *Skill
	Release *Release
}

// Closure is all that a release needs.
type Closure struct {
	// Pins lists each release once, after those that it needs.
	Pins []Pinned
	// Level is 1 with no dependencies, 2 if all are of level 1, else 3.
	Level int
	// Faults holds one fault for each direct dependency that cannot be met.
	Faults []api.Fault
}

// Resolve pins the dependencies of root, and theirs in turn. A path that comes
// back to a skill is a cycle, at whatever version it arrives.
func Resolve(root ID, dependencies []Dependency, lookup Lookup) Closure {
	walk := resolver{lookup: lookup, skills: map[string]*Skill{}, needs: map[*Release][]Pinned{}, pinned: map[*Skill]bool{}}
	closure := Closure{Level: 1}
	for i, dependency := range dependencies {
		release, fault := walk.visit([]ID{root}, dependency)
		if fault != nil {
			fault.Pointer = fmt.Sprintf("/skill/dependencies/%d", i)
			closure.Faults = append(closure.Faults, *fault)
			continue
		}
		closure.Level = max(closure.Level, min(release.Level+1, 3))
	}
	closure.Pins = walk.pins
	return closure
}

type resolver struct {
	lookup Lookup
	// skills caches the lookups, so that a concurrent publish cannot change the result halfway.
	skills map[string]*Skill
	// needs holds the direct dependencies of each release in pins.
	needs  map[*Release][]Pinned
	pinned map[*Skill]bool
	pins   []Pinned
}

func (r *resolver) visit(path []ID, dependency Dependency) (*Release, *api.Fault) {
	key := dependency.ID.Key()
	refuse := func(code, format string, args ...any) (*Release, *api.Fault) {
		fault := api.Faultf("", code, format, args...)
		if len(path) > 1 {
			fault.Message = fmt.Sprintf("through %s: %s", path[len(path)-1], fault.Message)
		}
		return nil, &fault
	}
	if slices.ContainsFunc(path, func(id ID) bool { return id.Key() == key }) {
		return refuse("cycle", "%s is a cycle: remove one of its dependencies", describePath(append(path, dependency.ID)))
	}

	found, known := r.skills[key]
	if !known {
		found = r.lookup(dependency.ID)
		r.skills[key] = found
	}
	switch {
	case found == nil && len(path) > 1:
		// It may be private, so its name stays out of the message.
		return refuse("not_found", "one of its dependencies is not available: ask its owner, or depend on another version")
	case found == nil:
		return refuse("not_found", "%s is not published: publish it first, or check the name", dependency.ID)
	case found.State == api.StateRetired && found.Successor != "":
		return refuse("retired", "%s is retired: depend on its successor", found.ID)
	case found.State == api.StateRetired:
		return refuse("retired", "%s is retired: depend on another skill", found.ID)
	}
	release := found.Select(dependency.Range)
	if exact := dependency.Range.Exact(); release == nil && exact != nil && found.Release(exact) != nil {
		return refuse("held", "%s is held: depend on another version, or ask an admin to release it", dependency)
	} else if release == nil {
		return refuse("no_matching_version", "no version matches %s: %s", dependency, found.VersionHint())
	}
	if _, done := r.needs[release]; done {
		if back := r.findCycle(path, Pinned{found, release}); back != nil {
			return refuse("cycle", "%s is a cycle: remove one of its dependencies", describePath(back))
		}
		return release, nil
	}
	if len(r.pins)+len(path) > MaxClosure {
		return refuse("too_many", "more than %d releases are needed in all: depend on fewer", MaxClosure)
	}
	var needs []Pinned
	for _, next := range release.Dependencies {
		picked, fault := r.visit(append(path, found.ID), next)
		if fault != nil {
			return nil, fault
		}
		needs = append(needs, Pinned{r.skills[next.ID.Key()], picked})
	}
	r.needs[release], r.pinned[found] = needs, true
	r.pins = append(r.pins, Pinned{found, release})
	return release, nil
}

// findCycle looks for a path from an already pinned release back to another version of
// a skill on the given path. It returns the whole cycle, or nil.
func (r *resolver) findCycle(path []ID, from Pinned) []ID {
	targets := map[*Skill]bool{}
	for _, id := range path {
		if s := r.skills[id.Key()]; r.pinned[s] {
			targets[s] = true
		}
	}
	if len(targets) == 0 {
		return nil
	}
	seen := map[*Release]bool{}
	var search func([]ID, Pinned) []ID
	search = func(way []ID, at Pinned) []ID {
		if seen[at.Release] {
			return nil
		}
		seen[at.Release] = true
		if way = append(way, at.Skill.ID); targets[at.Skill] {
			return way
		}
		for _, next := range r.needs[at.Release] {
			if back := search(way, next); back != nil {
				return back
			}
		}
		return nil
	}
	return search(path, from)
}

// VersionHint suggests what to ask for when a range matched nothing.
func (s *Skill) VersionHint() string {
	if current := s.Current(); current != nil {
		return fmt.Sprintf("the current version is %s, so try ^%[1]s", current.Version)
	}
	if slices.ContainsFunc(s.Releases, func(release *Release) bool { return release.Hold == Held && !release.Yanked }) {
		return "its scan found something severe, or its source asks for review, so it is held until an admin releases it"
	}
	return "every version is yanked or waits for promotion, so only an exact version works"
}

func describePath(path []ID) string {
	names := make([]string, len(path))
	for i, id := range path {
		names[i] = id.String()
	}
	return strings.Join(names, " → ")
}
