package pluginfile

import (
	"cmp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

const (
	// Hub is the name under which a plugin requires the hub itself.
	Hub = "hub"
	// HubVersion is the version that such a range must allow.
	HubVersion = "1.0.0"
)

// Allows reports whether a version meets one of a plugin's ranges.
func Allows(wanted, version string) bool {
	versions, err := skill.ParseRange(wanted)
	parsed, invalid := semver.NewVersion(version)
	return err == nil && invalid == nil && (wanted == "*" || versions.Allows(parsed))
}

// readRanges accepts a mapping from names to ranges, or a list of strings such as "base >=1.2".
func (p *Plugin) readRanges(at Place, ranges jsonyaml.Value) {
	if !ranges.IsObject() {
		for _, listed := range p.items(at, ranges) {
			if written := scalarText(listed.value); listed.value.IsObject() {
				p.readRanges(listed.Place, listed.value)
			} else if cut := strings.IndexAny(written, "@ <>=^~"); cut >= 0 {
				p.require(listed.Place, written[:cut], strings.TrimLeft(written[cut:], "@ "))
			} else {
				p.require(listed.Place, written, "")
			}
		}
		return
	}
	for name, value := range ranges.Members() {
		if name == "plugins" {
			p.readRanges(at.in(name), value)
		} else {
			p.require(at, name, scalarText(value))
		}
	}
}

func (p *Plugin) require(at Place, name, wanted string) {
	if name == "hermes" {
		p.warn(at, "hermes_ignored",
			"the range for hermes was ignored, since that is another program: require hub, which is at %s", HubVersion)
		return
	}
	wanted = cmp.Or(wanted, "*")
	if _, err := skill.ParseRange(wanted); err != nil {
		p.refuse(at, "invalid_range", "for %.70s, %v", name, err)
		return
	}
	if name == Hub {
		if p.Requires[Hub] = wanted; !Allows(wanted, HubVersion) {
			p.refuse(at, "hub_version",
				"the plugin needs hub %s, and this one is %s: use another hub, or widen the range", wanted, HubVersion)
		}
		return
	}
	switch id, err := skill.ParseID(p.qualify(name)); {
	case err != nil:
		p.refuse(at, "invalid_name", "%.140q does not name a plugin: write NAME or NAMESPACE/NAME", name)
	case id.Key() == p.ID.Key():
		p.refuse(at, "cycle", "the plugin requires itself: take %s off the list", name)
	case len(p.Requires) >= maxItems:
		p.refuse(at, "too_many", "a plugin may require %d others: require fewer", maxItems)
	default:
		p.Requires[id.String()] = wanted
	}
}
