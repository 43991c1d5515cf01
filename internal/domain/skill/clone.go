package skill

// Clone returns a copy whose state and releases may be changed.
func (s *Skill) Clone() *Skill {
	clone := *s
	clone.Releases = make([]*Release, len(s.Releases))
	for i, release := range s.Releases {
		clone.Releases[i] = new(*release)
	}
	if s.Rollout != nil {
		clone.Rollout = new(*s.Rollout)
	}
	return &clone
}
