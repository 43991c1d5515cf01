package registry

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
	"skillshub/internal/access"
	"skillshub/internal/lifecycle"
	"skillshub/internal/manifest"
	"skillshub/internal/postgres"
	"skillshub/internal/skill"
)

// submission is one publish on its way through the pipeline.
type submission struct {
	*manifest.Manifest
	options api.PublishOptions
	caller  access.Caller
	source  []byte
	version *semver.Version
}

// Publish checks a manifest, smoke-invokes its skill and stores the version.
func (s *Service) Publish(ctx context.Context, caller access.Caller, source []byte, options api.PublishOptions) (api.Published, error) {
	if err := caller.Require(api.ScopePublish); err != nil {
		return api.Published{}, err
	}
	sub := &submission{options: options, caller: caller, source: source}
	published, err := s.publish(ctx, sub)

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

func (s *Service) publish(ctx context.Context, sub *submission) (_ api.Published, err error) {
	if percent := sub.options.Canary; percent < 0 || percent > wholeRollout || percent > 0 && sub.options.Promote {
		return api.Published{}, api.Refuse(api.CodeMalformed, api.Faultf("/canary", "out_of_range", "canary is %d: give 1 to 100, and not together with promote", percent))
	}
	if sub.Manifest, err = manifest.Parse(sub.source); err != nil {
		return api.Published{}, err
	}
	if sub.version, err = skill.ParseVersion(sub.Version); err != nil {
		return api.Published{}, err
	}
	if err := sub.caller.RequireIn(api.ScopePublish, sub.Namespace); err != nil {
		return api.Published{}, err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return api.Published{}, err
	}

	known := &skill.Skill{ID: sub.ID(), Life: skill.Life{State: api.StateActive}}
	if entry := s.Catalog.Entry(sub.ID()); entry != nil {
		known = entry.Clone()
	}
	draft, err := s.plan(ctx, s.Store.Reader, sub, known, s.Catalog.Namespace(sub.Namespace))
	if err != nil {
		return api.Published{}, err
	}
	if draft.isNew {
		if draft.smoke, err = s.Smoke.Run(ctx, sub.Manifest, draft.release.Endpoint, sub.options.Smoke == api.SmokeExecute); err != nil {
			return api.Published{}, err
		}
	}
	if !sub.options.DryRun && (draft.isNew || draft.resigned || len(draft.changed) > 0) {
		if draft, err = s.commit(ctx, sub, draft); err != nil {
			return api.Published{}, err
		}
	}
	return api.Published{
		Namespace: draft.skill.Namespace, Name: draft.skill.Name, Version: draft.release.Version.String(), Digest: sub.Digest,
		Current: draft.skill.Current() == draft.release, Smoke: draft.smoke, Warnings: s.warnings(sub, draft),
		Created: draft.isNew && !sub.options.DryRun,
	}, nil
}

// commit plans again under the skill's lock, and stores the outcome.
func (s *Service) commit(ctx context.Context, sub *submission, tested *plan) (final *plan, err error) {
	err = s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if len(sub.Needs) > 0 || s.Catalog.Namespace(sub.Namespace) == nil {
			if err := s.lockGraph(ctx, tx); err != nil {
				return err
			}
		}
		namespace, err := s.homeOf(ctx, tx, sub)
		if err != nil {
			return err
		}
		id := skill.ID{Namespace: namespace.Name, Name: sub.Name}
		if err := tx.CreateSkill(ctx, id, api.KindEndpoint, s.Now()); err != nil {
			return err
		}
		locked, err := tx.LockSkill(ctx, id)
		if err != nil {
			return err
		}
		before := servingOf(locked)
		if final, err = s.plan(ctx, tx.Reader, sub, locked, namespace); err != nil {
			return err
		}
		if final.isNew {
			if final.release.Endpoint != tested.release.Endpoint {
				return api.Problemf(api.CodeConflict, "the namespace's base_url changed during the smoke invoke: publish again")
			}
			final.smoke = tested.smoke
			if err := s.storeRelease(ctx, tx, sub, final); err != nil {
				return err
			}
		} else if err := s.storeRepeat(ctx, tx, sub, final); err != nil {
			return err
		}
		return s.settle(ctx, tx, sub.caller, locked, before, final.changed...)
	})
	return final, err
}

// homeOf holds a submission's namespace steady, and makes it if need be.
func (s *Service) homeOf(ctx context.Context, tx *postgres.Tx, sub *submission) (*api.Namespace, error) {
	namespace, err := tx.ShareNamespace(ctx, sub.Namespace)
	if err != nil || namespace != nil {
		return namespace, err
	}
	if err := api.Refuse(api.CodeInvalidManifest, s.checkLookAlike(sub.caller, "/skill/namespace", sub.Namespace)...); err != nil {
		return nil, err
	}
	return s.createNamespace(ctx, tx, sub.caller, sub.Namespace)
}

func (s *Service) storeRepeat(ctx context.Context, tx *postgres.Tx, sub *submission, p *plan) error {
	act := postgres.Act{Action: "promote", Subject: p.skill.ID, Version: sub.Version}
	if len(p.changed) > 0 {
		if err := tx.Audit(ctx, sub.caller, s.Now(), act); err != nil {
			return err
		}
	}
	if !p.resigned {
		return nil
	}
	if err := tx.SignRelease(ctx, p.skill, p.release, sub.options.Signature); err != nil {
		return err
	}
	act.Action, act.Detail = "sign", map[string]any{"signer": p.release.Signer}
	return tx.Audit(ctx, sub.caller, s.Now(), act)
}

func (s *Service) storeRelease(ctx context.Context, tx *postgres.Tx, sub *submission, p *plan) error {
	now := p.release.PublishedAt
	if err := tx.CreateRelease(ctx, p.skill, p.release, postgres.Content{Source: sub.source, Manifest: sub.JSON, Smoke: p.smoke, Signature: sub.options.Signature}); err != nil {
		return err
	}
	err := tx.Audit(ctx, sub.caller, now, postgres.Act{Action: "publish", Subject: p.skill.ID, Version: sub.Version, Detail: map[string]any{
		"digest": sub.Digest, "endpoint": p.release.Endpoint, "smoke": p.smoke.Level, "current": p.skill.Current() == p.release,
		"signer": p.release.Signer, "canary": sub.options.Canary,
	}})
	if err != nil {
		return err
	}

	p.skill.RenewedAt = now
	if p.skill.State != api.StateZombie {
		return nil
	}
	p.skill.Revive()
	return lifecycle.Announce(ctx, tx, sub.caller, now, p.skill, api.StateZombie, "revived by version "+sub.Version)
}

// auditRefusal is all that a refused publish stores.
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
