package skill

import "skillshub/api"

// StateApartFromMark returns the state that a zombie would be revived to, or else the state.
func (l *Life) StateApartFromMark() api.State {
	if l.Mark != nil {
		return l.Mark.Before
	}
	return l.State
}

// Vanish deprecates an imported skill whose tool is gone, unless its owner has already.
func (s *Skill) Vanish(reason string) {
	if s.StateApartFromMark() == api.StateActive {
		s.Vanished = true
		s.setStateApartFromMark(api.StateDeprecated, reason)
	}
}

// Return undoes Vanish.
func (s *Skill) Return() {
	if s.Vanished && s.StateApartFromMark() == api.StateDeprecated {
		s.setStateApartFromMark(api.StateActive, "")
	}
	s.Vanished = false
}

// setStateApartFromMark leaves a zombie a zombie, since a sync says nothing about use.
func (l *Life) setStateApartFromMark(state api.State, reason string) {
	if l.Mark == nil {
		l.State, l.Reason = state, reason
		return
	}
	mark := *l.Mark // clones share the mark
	mark.Before, mark.BeforeReason = state, reason
	l.Mark = &mark
}
