package skill

// Claim says how a plugin owns a skill that it made. It is cleared when the plugin is removed.
type Claim string

const (
	// Provided is a skill of the plugin's active version.
	Provided Claim = "provided"
	// Reserved is a skill that the active version lacks. It stays retired until a version that has it is activated.
	Reserved Claim = "reserved"
)

// MadeBy reports whether the skill is this plugin's.
func (s *Skill) MadeBy(plugin ID) bool { return Fold(s.Plugin) == plugin.Key() }

// Serve makes a release current, even if others are higher, by marking all others Inactive.
// It returns the releases that it changed.
func (s *Skill) Serve(served *Release) (changed []*Release) {
	for _, release := range s.Releases {
		hold := Inactive
		if release == served {
			hold = ""
		}
		if release.Hold != hold || !release.Promoted {
			release.Hold, release.Promoted, changed = hold, true, append(changed, release)
		}
	}
	return changed
}
