package catalog

import (
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
)

const (
	// compiledManifests is how many releases are kept ready to check a call.
	compiledManifests = 4096
	manifestWait      = time.Second
)

// Hooks returns every hook.
func (c *Catalog) Hooks() *hookrule.Set { return c.snapshot.Load().hooks.Load() }

// SelectWithHooks is Select, and the hooks as they stood at the same moment: a
// plugin's skills and hooks switch together.
func (c *Catalog) SelectWithHooks(caller access.Caller, wanted skill.Dependency) (*Entry, *skill.Release, *hookrule.Set, error) {
	s := c.snapshot.Load()
	s.switching.RLock()
	defer s.switching.RUnlock()
	entry, release, err := c.Select(caller, wanted.ID, wanted.Range)
	return entry, release, s.hooks.Load(), err
}

// Compiled returns a release's manifest, ready to check a call.
func (c *Catalog) Compiled(ctx context.Context, entry *Entry, release *skill.Release) (*manifest.Manifest, error) {
	if compiled, found := c.manifests.Get(release.Digest); found {
		return compiled, nil
	}
	compact := entry.Manifest
	if release != entry.Current {
		content, err := c.store.Content(ctx, entry.Skill, release)
		if err != nil {
			return nil, err
		}
		compact = content.Manifest
	}
	compiled, err := manifest.Compile(compact)
	if err == nil {
		c.manifests.Add(release.Digest, compiled)
	}
	return compiled, err
}

// gated reports whether callers must reach a release through the gateway.
func (c *Catalog) gated(entry *Entry, release *skill.Release) bool {
	if entry.Kind != api.KindEndpoint {
		return entry.Kind == api.KindScript
	}
	if release == entry.Current {
		return c.Hooks().MayPark(release.Digest, entry.Category, func() *api.EventSkill {
			spec, _ := manifest.Load(entry.Manifest) // it loaded when the entry was made
			return hookrule.Describe(entry.Skill, release, &spec)
		})
	}
	// Another version may have another category. Its manifest is read once, and
	// while it cannot be, the gateway's URL is never wrong.
	ctx, cancel := context.WithTimeout(context.Background(), manifestWait)
	defer cancel()
	compiled, err := c.Compiled(ctx, entry, release)
	return err != nil || c.Hooks().MayPark(release.Digest, compiled.Category, func() *api.EventSkill {
		return hookrule.Describe(entry.Skill, release, &compiled.Spec)
	})
}

// endpoint returns the URL at which callers reach a release.
func (c *Catalog) endpoint(caller access.Caller, entry *Entry, release *skill.Release) string {
	if !c.gated(entry, release) {
		return release.Endpoint
	}
	gateway := caller.HubURL + "/v1/skills/" + entry.String() + "/invoke"
	if release != entry.Current {
		gateway += "?version=" + skill.VersionKey(release.Version)
	}
	return gateway
}

// shown returns a manifest that gives away no URL but the one that callers reach.
func (c *Catalog) shown(caller access.Caller, entry *Entry, release *skill.Release, compact []byte) []byte {
	if c.hidesEndpoint(entry, release, compact) {
		whole := jsonyaml.ValueOf(compact)
		compact = []byte(whole.With("skill", whole.Get("skill").With("endpoint", jsonyaml.Quote(c.endpoint(caller, entry, release)))))
	}
	return compact
}

func (c *Catalog) hidesEndpoint(entry *Entry, release *skill.Release, compact []byte) bool {
	return c.gated(entry, release) && jsonyaml.ValueOf(compact).Get("skill", "endpoint").Exists()
}
