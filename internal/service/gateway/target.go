package gateway

import (
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/hook"
	"skillshub/internal/transport"
)

// target is a release, with one call's state for it.
type target struct {
	*catalog.Entry
	release  *skill.Release
	manifest *manifest.Manifest
	// asked is the older release of an imported tool that this one stands in for, or nil.
	asked *skill.Release

	// event holds the params and context that this release gets, once it is prepared.
	event    hookrule.Event
	prepared bool
	// brokenHook is set if a hook failed while the event was being prepared.
	brokenHook *hook.Stop
	// redactions were applied to its params, and parks is true if the call needs approval.
	redactions hookrule.Redactions
	parks      bool
	// replyRedacted is true once the event holds a reply, and has been redacted.
	replyRedacted bool
}

// route picks the release for a call. Only a call that names no version can go to a canary. The call keeps the hooks
// that were in force when it was first routed.
func (s *Service) route(ctx context.Context, c *call, wanted skill.Dependency) (*target, error) {
	entry, release, hooks, err := s.Catalog.SelectWithHooks(c.caller, wanted)
	if c.hooks == nil {
		c.hooks = hooks
	}
	if err != nil {
		return nil, err
	}
	if err := s.invokable(entry); err != nil {
		return nil, err
	}
	if wanted.Range.String() == "" && entry.Rollout != nil && len(c.caller.Ranges(entry.Key())) == 0 {
		release = entry.Route(c.canaryKey())
	}
	t, err := s.load(ctx, entry, release)
	if err == nil && entry.Kind.Traits().Imported {
		return s.liveTarget(ctx, t)
	}
	return t, err
}

func (s *Service) invokable(entry *catalog.Entry) error {
	if _, unavailable := s.Transports.For(entry.Kind); unavailable != nil {
		return unavailable.Problem(entry.ID)
	}
	return nil
}

// transportTo returns the transport that reaches a target, and the target as that transport needs it.
// url picks the credential: a task's progress URL stays where it was when the endpoint moves.
func (s *Service) transportTo(t *target, url string) (via transport.Transport, to transport.Target, err error) {
	via, unavailable := s.Transports.For(t.Kind)
	if unavailable != nil {
		return nil, to, unavailable.Problem(t.ID)
	}
	to = transport.NewTarget(t.release, t.manifest, s.Store.FileLoader(t.Skill, t.release))
	to.Identity, err = s.Vault.Identity(t.Namespace, url)
	return via, to, err
}

func (s *Service) load(ctx context.Context, entry *catalog.Entry, release *skill.Release) (*target, error) {
	compiled, err := s.Catalog.Compiled(ctx, entry, release)
	if err != nil {
		return nil, err
	}
	return &target{Entry: entry, release: release, manifest: compiled}, nil
}

// targetOf returns the release that a task names, or nil if it was purged.
func (s *Service) targetOf(ctx context.Context, name, version string) (*target, error) {
	id, _ := skill.ParseID(name)
	poller := access.System("poller")
	entry, release, missing := s.Catalog.FindRelease(poller, id, version)
	if missing != nil {
		// Another replica may have published it only just now.
		err := s.Catalog.Sync(ctx)
		if entry, release, _ = s.Catalog.FindRelease(poller, id, version); release == nil {
			return nil, err
		}
	}
	return s.load(ctx, entry, release)
}

func purgedReply(name string) Reply {
	return refusef(api.CodeSkillRetired, "%s was purged before this task ended", name)
}

// describe adds the skill to the event. That allocates, so it waits until a hook or a task needs it.
func (t *target) describe() {
	if t.event.Skill == nil {
		t.event.Skill = t.Describe(t.release, &t.manifest.Spec)
	}
}

func (t *target) asTier(tier int) api.ServedBy {
	return api.ServedBy{Skill: t.String(), Version: t.manifest.Version, Tier: tier}
}

// is compares digests: the catalog makes new releases each time it reloads a skill.
func (t *target) is(other *target) bool { return t.release.Digest == other.release.Digest }

func (t *target) category() string { return t.CategoryOf(t.manifest.Category) }

func (t *target) acts() bool { return !t.manifest.Idempotent }

// needsClaim is true if a repeat must not start a second call, or a second approval.
func (t *target) needsClaim() bool { return t.acts() || t.parks }

func (t *target) timeout() time.Duration { return manifest.Timeout(&t.manifest.Spec) }
