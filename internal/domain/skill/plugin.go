package skill

// Claim is a plugin's hold on a skill that it made. It ends when the plugin is removed.
type Claim string

const (
	// Provided is a skill of the plugin's active version.
	Provided Claim = "provided"
	// Reserved is a skill that is retired until a version which has it is activated.
	Reserved Claim = "reserved"
)

// MadeBy reports whether the skill is this plugin's.
func (s *Skill) MadeBy(plugin ID) bool { return Fold(s.Plugin) == plugin.Key() }

// Serve makes a release the only one on offer, and so current, however high the
// others are. It returns the releases that it changed.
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
