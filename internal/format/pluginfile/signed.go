package pluginfile

import (
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
)

// SignedText returns what a plugin's signature covers: its name, its version and every file. The first word keeps
// a package's signature from passing as a plugin's. The name is folded, since a hub keeps the spelling that it saw first.
// Signatures are stored, so this form may never change.
func (p *Plugin) SignedText() []byte {
	id := skill.ID{Namespace: skill.Fold(p.ID.Namespace), Name: skill.Fold(p.ID.Name)}
	return append([]byte("plugin "), bundle.Document(id, p.Version, p.files.Listing())...)
}
