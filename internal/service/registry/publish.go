package registry

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

// submission is one publish in progress.
type submission struct {
	*manifest.Manifest
	options api.PublishOptions
	caller  access.Caller
	kind    api.Kind
	// source is the document that a signature covers.
	source  []byte
	version *semver.Version
	// packaged is nil for a skill that is only a manifest.
	*packaged
	// provision is nil unless a plugin provides the skill.
	provision *Provision
	// origin is nil unless a source publishes the package.
	origin *Origin
	// mirror is nil unless the version is copied from another hub.
	mirror *mirroring
}

// Publish checks a manifest, smoke-invokes its skill and stores the version.
func (s *Service) Publish(ctx context.Context, caller access.Caller, source []byte, options api.PublishOptions) (api.Published, error) {
	return s.submit(ctx, caller, options, func(sub *submission) (api.Published, error) { return s.publishManifest(ctx, sub, source) })
}

func (s *Service) publishManifest(ctx context.Context, sub *submission, source []byte) (_ api.Published, err error) {
	parse := manifest.Parse
	if sub.options.Endpoint != "" {
		parse = manifest.ParseIgnoringEndpoint
	}
	if sub.Manifest, err = parse(source); err != nil {
		return api.Published{}, err
	}
	sub.kind, sub.source = api.KindOf(&sub.Spec), source
	if err := api.Refuse(api.CodeMalformed, sub.conflictingOptions()...); err != nil {
		return api.Published{}, err
	}
	if err := sub.caller.RequireIn(api.ScopePublish, sub.Namespace); err != nil {
		return api.Published{}, err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return api.Published{}, err
	}
	return s.publish(ctx, sub)
}

// conflictingOptions lists the options that contradict the manifest. They cannot override it, since it is stored byte for byte.
func (sub *submission) conflictingOptions() (faults []api.Fault) {
	check := func(name, asked, written string) {
		if asked != "" && skill.Fold(asked) != skill.Fold(written) {
			faults = append(faults, api.Faultf("/"+name, "contradicts", "%s is %.70q, but the manifest says %q: edit the manifest, or leave the parameter out", name, asked, written))
		}
	}
	check("namespace", sub.options.Namespace, sub.Namespace)
	check("name", sub.options.Name, sub.Name)
	check("version", sub.options.Version, sub.Version)
	return faults
}

// submit wraps every publish: it checks the scope, counts the outcome and audits a refusal.
func (s *Service) submit(ctx context.Context, caller access.Caller, options api.PublishOptions, publish func(*submission) (api.Published, error)) (api.Published, error) {
	if err := caller.Require(api.ScopePublish); err != nil {
		return api.Published{}, err
	}
	sub := &submission{options: options, caller: caller}
	published, err := publish(sub)

	outcome := "unchanged"
	switch {
	case err != nil && ctx.Err() != nil:
		outcome = "cancelled"
	case err != nil:
		outcome = strings.ToLower(string(cmp.Or(api.CodeOf(err), api.CodeInternal)))
		s.auditRefusal(ctx, sub, err)
	case options.DryRun:
		outcome = "dry_run"
	case published.Created:
		outcome = "created"
	}
	s.Metrics.Publishes.WithLabelValues(outcome).Inc()
	return published, err
}

// publish plans, tests and stores a parsed submission. The snapshot must be up to date.
func (s *Service) publish(ctx context.Context, sub *submission) (_ api.Published, err error) {
	if percent := sub.options.Canary; percent < 0 || percent > fullRollout || percent > 0 && sub.options.Promote {
		return api.Published{}, api.Refuse(api.CodeMalformed, api.Faultf("/canary", "out_of_range", "canary is %d: give 1 to 100, and not together with promote", percent))
	}
	if sub.version, err = skill.ParseVersion(sub.Version); err != nil {
		return api.Published{}, err
	}

	draft, err := s.plan(ctx, s.Store.Reader, sub, s.skillToPlan(sub), s.Catalog.Namespace(sub.Namespace))
	if err != nil {
		return api.Published{}, err
	}
	if draft.isNew {
		if err := CheckStorage(ctx, s.Store.Reader, sub.Namespace); err != nil {
			return api.Published{}, err
		}
		if err := s.smokeTest(ctx, sub, draft); err != nil {
			return api.Published{}, err
		}
	}
	if !sub.options.DryRun && (draft.isNew || draft.newSignature || len(draft.changed) > 0) {
		if draft, err = s.commit(ctx, sub, draft); err != nil {
			return api.Published{}, err
		}
	}
	if sub.mirror != nil && sub.options.DryRun {
		sub.mirror.remember(draft)
	}
	published := api.Published{
		Namespace: draft.skill.Namespace, Name: draft.skill.Name, Version: draft.release.Version.String(), Digest: sub.Digest,
		Current: draft.skill.Current() == draft.release, Smoke: draft.smoke, Warnings: s.warnings(sub, draft),
		Created: draft.isNew && !sub.options.DryRun, Kind: sub.kind, Held: draft.release.Hold == skill.Held,
	}
	if sub.packaged != nil {
		published.ArchiveDigest, published.Findings = sub.ArchiveDigest, sub.Findings
	}
	return published, nil
}

// skillToPlan returns a copy of the skill that a submission is for, or a new skill.
func (s *Service) skillToPlan(sub *submission) *skill.Skill {
	if entry := s.Catalog.Entry(sub.ID()); entry != nil {
		return entry.Clone()
	}
	return sub.newSkill(s.storedID(sub.ID()))
}

func (sub *submission) newSkill(id skill.ID) *skill.Skill {
	fresh := &skill.Skill{ID: id, Kind: sub.kind, Life: skill.Life{State: api.StateActive}}
	if sub.origin != nil {
		fresh.Source, fresh.Upstream = sub.origin.Source.String(), sub.origin.Upstream
	}
	return fresh
}

// auditRefusal records a refused publish, which stores nothing else.
func (s *Service) auditRefusal(ctx context.Context, sub *submission, cause error) {
	problem, ok := errors.AsType[*api.Problem](cause)
	if !ok || sub.options.DryRun || problem.Status >= http.StatusInternalServerError {
		return
	}
	act := postgres.Act{Action: "publish_refused", Detail: map[string]any{"code": problem.Code, "detail": problem.Detail}}
	if sub.Manifest != nil {
		act.Subject, act.Version = sub.ID(), sub.Version
	}
	err := s.Store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return tx.Audit(ctx, sub.caller, s.Now(), act) })
	if err != nil {
		s.Logger.WarnContext(ctx, "a refused publish was not audited", "error", err)
	}
}
