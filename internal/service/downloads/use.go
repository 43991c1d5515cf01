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

const rememberedInstalls = 1 << 16

// install is one caller's use of one version of a package on one day. It counts again once the skill has been marked or given a
// fresh start.
type install struct {
	caller, version string
	row             int64
	era             int
	day             time.Time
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
	if counted, _ := s.installs.ContainsOrAdd(install{caller.ID, version, entry.Row, entry.Era, health.DayOf(s.Now())}, struct{}{}); !counted {
		key := usage.Key{Caller: caller.ID, Version: version}
		if caller.Authenticated() {
			key.CallerName = caller.Name
		}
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
