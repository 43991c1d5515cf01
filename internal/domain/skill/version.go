package skill

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
)

const (
	maxVersionLength = 128
	maxRangeLength   = 256
)

// tildeZero finds each spelling of "~0.0.0", which the library reads as "any version".
var tildeZero = regexp.MustCompile(`~>?\s*v?0+\.0+\.0+(-[\w.-]+)?(?:\+[\w.-]+)?([\s,|]|$)`)

// ParseVersion reads a strict semantic version.
func ParseVersion(text string) (*semver.Version, error) {
	if len(text) > maxVersionLength {
		return nil, fmt.Errorf("the version %.40q has %d characters: shorten it to %d", text, len(text), maxVersionLength)
	}
	version, err := semver.StrictNewVersion(text)
	if err == nil {
		return version, nil
	}
	if loose, err := semver.NewVersion(strings.TrimSpace(text)); err == nil {
		return nil, fmt.Errorf("the version %q is not strict SemVer: write %q", text, loose.String())
	}
	return nil, fmt.Errorf("the version %q is not SemVer: write three numbers, such as \"1.4.0\"", text)
}

// VersionKey is the same for versions that differ only in build metadata.
func VersionKey(version *semver.Version) string {
	key, _, _ := strings.Cut(version.String(), "+")
	return key
}

// SameLine reports whether two versions promise to be compatible: they share a
// major or, before 1.0, a minor.
func SameLine(a, b *semver.Version) bool {
	return a.Major() == b.Major() && (a.Major() > 0 || a.Minor() == b.Minor())
}

func stable(version *semver.Version) bool { return version.Prerelease() == "" }

// Range selects versions. The zero Range asks for the current one.
type Range struct {
	text        string
	exact       *semver.Version
	constraints *semver.Constraints
}

// ParseRange reads an exact version, or a range such as "^1.4" or ">=1.2 <2".
// An empty text, or "latest", asks for the current version.
func ParseRange(text string) (Range, error) {
	text = strings.TrimSpace(text)
	if text == "" || text == "latest" {
		return Range{}, nil
	}
	if len(text) > maxRangeLength {
		return Range{}, fmt.Errorf("the range %.40q has %d characters: shorten it to %d", text, len(text), maxRangeLength)
	}
	if exact, err := semver.StrictNewVersion(strings.TrimLeft(text, "= v")); err == nil {
		return Range{text: text, exact: exact}, nil
	}
	constraints, err := semver.NewConstraint(tildeZero.ReplaceAllString(text, ">=0.0.0$1 <0.1.0$2"))
	if err != nil {
		return Range{}, fmt.Errorf("%q is not a version range: write one such as ^1.4.0, ~1.4, >=1.2 <2 or 1.4.0", text)
	}
	return Range{text: text, constraints: constraints}, nil
}

func (r Range) String() string { return r.text }

// Exact returns the one version that the range names, or nil.
func (r Range) Exact() *semver.Version { return r.exact }

// Allows reports whether a version is in the range. The zero Range allows any.
func (r Range) Allows(version *semver.Version) bool {
	if r.exact != nil {
		return r.exact.Equal(version)
	}
	return r.constraints == nil || r.matches(version)
}

// matches admits a pre-release only if the range names one of the same three
// numbers. The library alone would let ^1.4.0-beta pick 1.9.0-alpha.
func (r Range) matches(version *semver.Version) bool {
	if !r.constraints.Check(version) {
		return false
	}
	if stable(version) {
		return true
	}
	core := fmt.Sprintf("%d.%d.%d-", version.Major(), version.Minor(), version.Patch())
	for _, bound := range strings.FieldsFunc(r.text, func(c rune) bool { return strings.ContainsRune(" ,|<>=!^~", c) }) {
		if strings.HasPrefix(strings.TrimPrefix(bound, "v"), core) {
			return true
		}
	}
	return false
}

// Dependency is a reference to another skill.
type Dependency struct {
	ID    ID
	Range Range
}

// ParseDependency reads "namespace/name@range". With no range it follows the
// current version.
func ParseDependency(text string) (Dependency, error) {
	name, versions, _ := strings.Cut(text, "@")
	id, err := ParseID(name)
	if err != nil {
		return Dependency{}, err
	}
	wanted, err := ParseRange(versions)
	return Dependency{id, wanted}, err
}

func (d Dependency) String() string {
	if d.Range.text == "" {
		return d.ID.String()
	}
	return d.ID.String() + "@" + d.Range.text
}
