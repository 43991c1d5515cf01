package registry

import (
	"cmp"
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/scan"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

// plan is the state that a submission would leave a skill in.
type plan struct {
	skill   *skill.Skill
	release *skill.Release
	// isNew is false if the same content is already published.
	isNew bool
	// changed holds the releases that the submission promotes, holds or rolls back.
	changed []*skill.Release
	// newSignature is true if content that is already published gets a new signature.
	newSignature bool
	// inReview is true if the release is held for its source's review, and not by the scan.
	inReview bool
	smoke    api.Smoke
	warnings []api.Fault
}

// plan runs every check but the smoke invoke, and applies the submission to
// target. namespace is nil if this publish would make it.
func (s *Service) plan(ctx context.Context, db postgres.Reader, sub *submission, target *skill.Skill, namespace *api.Namespace) (*plan, error) {
	p := &plan{skill: target, release: target.Release(sub.version)}
	var err error
	switch {
	case target.Claim != "" && sub.provision == nil:
		return nil, ownedByPlugin(target)
	case sub.origin != nil && skill.Fold(target.Source) != sub.origin.Source.Key():
		return nil, api.Problemf(api.CodeConflict, "%s is not a skill of the source %s", target.ID, sub.origin.Source)
	case sub.origin == nil && target.Source != "":
		return nil, ownedBySource(target)
	case sub.mirror != nil && sub.mirror.wouldExpose(namespace):
		return nil, api.Problemf(api.CodeConflict, "%s was made public during the sync, and its origin is private: sync again", sub.Namespace)
	case p.release != nil && target.Purged:
		return nil, api.Refuse(api.CodeVersionExists, api.Faultf("/skill/version", "version_exists", "%s was purged, and its name and versions cannot be used again: choose another name", target.ID))
	case p.release != nil && p.release.Digest != sub.Digest:
		return nil, api.Refuse(api.CodeVersionExists, api.Faultf("/skill/version", "version_exists",
			"%s@%s is taken by other content, and versions never change: publish this as %s", target.ID, p.release.Version, freeVersion(target, sub.version)))
	case target.Purged:
		return nil, purgedError(target)
	case target.Kind != sub.kind:
		return nil, api.Problemf(api.CodeConflict, "%s is of the kind %q, which cannot change: publish this %q under another name", target.ID, target.Kind, sub.kind)
	case p.release != nil:
		err = planRepeat(ctx, db, sub, p, namespace)
	case target.State == api.StateRetired:
		problem := api.Problemf(api.CodeSkillRetired, `%s is retired: restore it first, by sending {"state": "active"} to its /state`, target.ID)
		problem.Reason = target.Reason
		return nil, problem
	default:
		err = s.planRelease(ctx, db, sub, p, namespace)
	}
	switch percent := sub.options.Canary; {
	case err != nil:
	case sub.options.Promote || percent == fullRollout:
		if p.release.Hold == skill.RolledBack {
			err = checkStillCompatible(ctx, db, target, p.release)
		}
		p.changed = target.Graduate(p.release)
	case percent > 0 && p.isNew && p.release.Hold != skill.Held:
		// Only a new release starts a canary: publishing again must not restart one that was rolled back.
		p.changed, err = s.rollOut(target, p.release, percent)
	}
	return p, err
}

// planRepeat handles content that is already published. Only its signature can change.
func planRepeat(ctx context.Context, db postgres.Reader, sub *submission, p *plan, namespace *api.Namespace) error {
	content, err := db.Content(ctx, p.skill, p.release)
	if p.smoke = content.Smoke; err != nil || sub.options.Signature == nil {
		return err
	}
	signer, faults, err := checkSignature(ctx, db, sub, namespace)
	p.newSignature, p.release.Signer = signer != p.release.Signer, signer
	return cmp.Or(err, api.Refuse(api.CodeSignatureInvalid, faults...))
}

func (s *Service) planRelease(ctx context.Context, db postgres.Reader, sub *submission, p *plan, namespace *api.Namespace) error {
	var refused refusal
	if namespace == nil {
		refused.add(api.CodeInvalidManifest, s.checkLookAlike(sub.caller, "/skill/namespace", sub.Namespace)...)
		namespace = s.newNamespace(sub.Namespace)
	}
	p.isNew = true
	p.release = &skill.Release{Version: sub.version, Digest: sub.Digest, Dependencies: sub.Needs, PublishedAt: s.Now(), Trust: inheritedTrust(p.skill)}

	if sub.kind.Traits().Remote {
		setEndpoint(sub, p, namespace, &refused)
	}
	if sub.packaged != nil && scan.Severe(sub.Findings) && (sub.provision == nil || !sub.provision.Accepted) {
		p.release.Hold = skill.Held
	}
	if sub.origin != nil && sub.origin.Hold {
		p.release.Hold = skill.Held
	}
	refused.add(api.CodePermissionNotAllowed, manifest.CheckPermissions(sub.Permissions, s.Catalog.Permissions())...)
	signer, faults, err := checkSignature(ctx, db, sub, namespace)
	if err != nil {
		return err
	}
	p.release.Signer = signer
	refused.add(api.CodeSignatureInvalid, faults...)

	closure := skill.Resolve(sub.ID(), sub.Needs, s.lookup(sub))
	if len(closure.Faults) > 0 && sub.mirror != nil {
		// The origin took the version before it withdrew a dependency, and lock files may name both.
		closure = skill.Resolve(sub.ID(), sub.Needs, s.lookup(sub).WithWithdrawn)
	}
	p.release.Level = closure.Level
	refused.add(api.CodeDependencyUnresolved, slices.Concat(closure.Faults, s.checkPrivacy(sub, namespace))...)

	compatibility, err := compare(ctx, db, sub, p.skill)
	if err != nil {
		return err
	}
	if sub.mirror == nil || !sub.mirror.withdrawn(p.release) {
		refused.add(api.CodeBreakingChange, compatibility.breaking...)
	}
	if p.release.Hold != skill.Held {
		refused.add(api.CodeSmokeWouldAct, s.Smoke.WouldAct(sub.kind, sub.Manifest, sub.options.Smoke == api.SmokeExecute)...)
	}

	p.warnings = slices.Concat(compatibility.warnings, sharedEndpoint(sub, p))
	p.release.Promoted = !p.skill.NeedsPromotion(sub.version, compatibility.breaksCurrent)
	if p.skill.Add(p.release); sub.mirror != nil {
		sub.mirror.adopt(p)
	}
	return refused.err()
}

func setEndpoint(sub *submission, p *plan, namespace *api.Namespace, refused *refusal) {
	template := cmp.Or(sub.options.Endpoint, sub.Endpoint)
	if p.release.FollowsBase = template == "" && sub.mirror == nil; p.release.FollowsBase {
		template = namespace.BaseURL
	}
	if template == "" {
		refused.add(api.CodeEndpointRequired, api.Faultf("/skill/endpoint", "required",
			`there is no endpoint to call: add "endpoint" to the manifest, send ?endpoint=, or give the namespace a base_url`))
		return
	}
	var err error
	if p.release.Endpoint, err = manifest.Endpoint(template, sub.ID(), sub.Version); err != nil {
		refused.add(api.CodeInvalidManifest, api.Faultf("/endpoint", "invalid_endpoint", "%v", err))
	}
}
