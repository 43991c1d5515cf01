package origin

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
)

const (
	// MaxVersions is how many versions one source may mirror.
	MaxVersions       = 50_000
	maxSignatureBytes = 64 << 10
	maxReasonRunes    = 1000
)

// Skill is one of the origin's skills. Its ID is spelled as it is there.
type Skill struct {
	skill.ID
	Kind api.Kind
	skill.Original
	// Releases is empty for an imported tool.
	Releases []Release
}

// Release is one version at the origin.
type Release struct {
	skill.OriginalVersion
	Version *semver.Version
	Digest  string
	// Endpoint is empty if the origin shows only its own gateway.
	Endpoint     string
	Level        int
	Dependencies []string
	// Signer is the fingerprint of the key that signed it, or empty.
	Signer string
}

// Skills returns the skills whose names are wanted, retired ones too, in order of name. offered counts all of them.
func (h *Hub) Skills(ctx context.Context, wanted func(name string) bool) (skills []*Skill, offered int, err error) {
	byKey := map[string]*Skill{}
	for _, query := range []url.Values{{}, {"state": {string(api.StateRetired)}}} {
		query.Set("namespace", h.Namespace)
		listed, err := list[api.Skill](ctx, h, "/v1/skills", query)
		if err != nil {
			return nil, 0, err
		}
		for _, described := range listed {
			id, err := skill.ParseID(described.Namespace + "/" + described.Name)
			if err != nil {
				return nil, 0, notHub()
			}
			if skill.Fold(id.Namespace) == skill.Fold(h.Namespace) {
				byKey[id.Key()] = &Skill{ID: id, Kind: described.Kind, Original: skill.Original{Standing: standingOf(described)}}
			}
		}
	}
	versions := 0
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		one := byKey[key]
		if !wanted(one.Name) {
			continue
		}
		if skills = append(skills, one); one.Kind.Traits().Imported {
			continue
		}
		if err := h.readReleases(ctx, one); err != nil {
			return nil, 0, err
		}
		if versions += len(one.Releases); versions > MaxVersions {
			return nil, 0, tooMany()
		}
	}
	return skills, len(byKey), nil
}

// standingOf leaves out a zombie's state, which tells only how the skill is used there.
func standingOf(described api.Skill) skill.Standing {
	if !described.State.Live() && described.State != api.StateRetired {
		return skill.Standing{}
	}
	reason := []rune(strings.ReplaceAll(described.StateReason, "\x00", ""))
	return skill.Standing{State: described.State, Reason: string(reason[:min(len(reason), maxReasonRunes)]), Successor: described.Successor}
}

func (h *Hub) readReleases(ctx context.Context, of *Skill) error {
	listed, err := list[api.Version](ctx, h, "/v1/skills/"+of.String()+"/versions", url.Values{})
	if err != nil {
		return err
	}
	of.Versions = map[string]skill.OriginalVersion{}
	for _, described := range slices.Backward(listed) {
		version, err := skill.ParseVersion(described.Version)
		if err != nil {
			return notHub()
		}
		release := Release{
			OriginalVersion: skill.OriginalVersion{Yanked: described.Yanked, Hold: skill.Hold(described.Hold)}, Version: version,
			Digest: described.Digest, Level: described.Level, Dependencies: described.Dependencies,
			Signer: cmp.Or(described.Signature, &api.Signature{}).Fingerprint,
		}
		if hidden, err := h.isGateway(ctx, described.Endpoint, of.ID); err != nil {
			return err
		} else if !hidden {
			release.Endpoint = described.Endpoint
		}
		if described.Current {
			of.Current = version
		}
		of.Releases, of.Versions[skill.VersionKey(version)] = append(of.Releases, release), release.OriginalVersion
	}
	return nil
}

// isGateway reports whether an endpoint is the origin's own route for a skill. A skill's own server has the
// same path by default, so the start of the URL decides.
func (h *Hub) isGateway(ctx context.Context, endpoint string, id skill.ID) (bool, error) {
	address, _, _ := strings.Cut(endpoint, "?")
	base, isRoute := strings.CutSuffix(address, "/v1/skills/"+id.String()+"/invoke")
	if !isRoute || strings.EqualFold(base, h.Base) {
		return isRoute, nil
	}
	if h.ownURL == nil {
		// The origin may have a public URL that differs from the source's. Only this document gives it.
		var discovery struct {
			APIBase string `json:"apiBase"`
		}
		err := h.decode(ctx, "/.well-known/clawhub.json", &discovery)
		if failure, ok := errors.AsType[*outbound.Failure](err); err != nil && (!ok || failure.Reason != api.ReasonNotFound) {
			return false, err
		}
		h.ownURL = new(strings.TrimSuffix(discovery.APIBase, "/clawhub"))
	}
	return base == *h.ownURL, nil
}

// Content copies what was published as a version: a package's zip, or else the manifest.
func (h *Hub) Content(ctx context.Context, of *Skill, version *semver.Version, to io.Writer) error {
	if of.Kind.Packaged() {
		return h.get(ctx, versionPath(of, version)+"/archive", to, bundle.MaxZip)
	}
	return h.get(ctx, versionPath(of, version)+"/manifest", to, outbound.MaxReplyBytes)
}

// Signature copies a version's signature file.
func (h *Hub) Signature(ctx context.Context, of *Skill, version *semver.Version, to io.Writer) error {
	return h.get(ctx, versionPath(of, version)+"/signature", to, maxSignatureBytes)
}

func versionPath(of *Skill, version *semver.Version) string {
	return "/v1/skills/" + of.String() + "/versions/" + skill.VersionKey(version)
}

func tooMany() error {
	return outbound.Failf(api.ReasonTooLarge, "the origin lists more than %d skills or versions: mirror fewer with include", MaxVersions)
}
