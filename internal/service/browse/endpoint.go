package browse

import (
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/catalog"
)

// manifestTimeout bounds the database read of a version that is not the current one.
const manifestTimeout = time.Second

// NeedsGateway reports whether callers must reach a release through the gateway: the hub runs it,
// or a hook may hold its calls for approval.
func (s *Service) NeedsGateway(entry *catalog.Entry, release *skill.Release) bool {
	if traits := entry.Kind.Traits(); !traits.Direct {
		return !traits.TextOnly
	}
	if release == entry.Current {
		return s.Catalog.Hooks().MayPark(release.Digest, entry.Category, func() *api.EventSkill {
			spec, _ := manifest.Load(entry.Manifest) // it loaded when the entry was made
			return entry.Describe(release, &spec)
		})
	}
	// Another version may have another category, so its manifest is needed. If that
	// cannot be read, answer yes: the gateway's URL works for every version.
	ctx, cancel := context.WithTimeout(context.Background(), manifestTimeout)
	defer cancel()
	compiled, err := s.Catalog.Compiled(ctx, entry, release)
	return err != nil || s.Catalog.Hooks().MayPark(release.Digest, entry.CategoryOf(compiled.Category), func() *api.EventSkill {
		return entry.Describe(release, &compiled.Spec)
	})
}

// Endpoint returns the URL at which callers reach a release.
func (s *Service) Endpoint(caller access.Caller, entry *catalog.Entry, release *skill.Release) string {
	if !s.NeedsGateway(entry, release) {
		return release.Endpoint
	}
	gateway := caller.HubURL + "/v1/skills/" + entry.String() + "/invoke"
	if release != entry.Current {
		gateway += "?version=" + skill.VersionKey(release.Version)
	}
	return gateway
}

// RedactManifest replaces the manifest's endpoint with the gateway's URL, if callers must use the gateway.
func (s *Service) RedactManifest(caller access.Caller, entry *catalog.Entry, release *skill.Release, compact []byte) []byte {
	if s.hidesEndpoint(entry, release, compact) {
		whole, gateway := jsonyaml.ValueOf(compact), jsonyaml.Quote(s.Endpoint(caller, entry, release))
		compact = []byte(whole.With("skill", whole.Get("skill").With("endpoint", gateway)))
	}
	return compact
}

func (s *Service) hidesEndpoint(entry *catalog.Entry, release *skill.Release, compact []byte) bool {
	return s.NeedsGateway(entry, release) && jsonyaml.ValueOf(compact).Get("skill", "endpoint").Exists()
}
