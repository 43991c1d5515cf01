package downloads

import (
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/usage"
)

const rememberedInstalls = 1 << 17

// install is one caller's use of one package on one day. It counts again once the skill has been marked or given a
// fresh start.
type install struct {
	caller string
	row    int64
	era    int
	day    time.Time
	// version is empty for the use of any version.
	version string
}

// Used counts an install, and lets discovery learn from it.
func (s *Service) Used(caller access.Caller, entry *catalog.Entry, version string) {
	if entry.Kind.Packaged() {
		s.Checked(caller, entry, version)
		s.Learning.Installed(caller, entry)
	}
}

// Checked counts an update check as use. A caller counts once a day, since
// one install takes several requests, and they must not outweigh a script's calls.
func (s *Service) Checked(caller access.Caller, entry *catalog.Entry, version string) {
	if !entry.Kind.Packaged() {
		return
	}
	use := install{caller: caller.ID, row: entry.Row, era: entry.Era, day: health.DayOf(s.Now())}
	key := usage.Key{Caller: caller.ID, Version: version}
	if caller.Authenticated() {
		key.CallerName = caller.Name
	}
	key.OwnerOnly, _ = s.installs.ContainsOrAdd(use, struct{}{})
	// The owner still learns of each version that the caller uses.
	use.version = "@" + version
	if listed, _ := s.installs.ContainsOrAdd(use, struct{}{}); !listed || !key.OwnerOnly {
		s.Usage.Count(entry.ID, key, health.Success, 0)
	}
}

// Resolve pins a range and its dependencies. For packages, that is an update check.
func (s *Service) Resolve(caller access.Caller, id skill.ID, wanted skill.Range) (api.Resolution, error) {
	resolution, err := s.Browse.Resolve(caller, id, wanted)
	if err != nil {
		return resolution, err
	}
	if entry := s.Catalog.Entry(id); entry.Kind.Packaged() {
		s.Checked(caller, entry, resolution.Version)
		for _, pin := range resolution.Dependencies {
			s.Checked(caller, s.Catalog.Entry(skill.ID{Namespace: pin.Namespace, Name: pin.Name}), pin.Version)
		}
	}
	return resolution, nil
}
