package registry

import (
	"bytes"
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/hook"
	"skillshub/internal/service/lifecycle"
)

// commit plans again under the skill's lock, since it may have changed during the smoke test, and stores the result.
func (s *Service) commit(ctx context.Context, sub *submission, tested *plan) (final *plan, err error) {
	err = s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if len(sub.Needs) > 0 || s.Catalog.Namespace(sub.Namespace) == nil {
			if err := s.lockGraph(ctx, tx); err != nil {
				return err
			}
		}
		namespace, err := s.ensureNamespace(ctx, tx, sub.caller, sub.Namespace)
		if err != nil {
			return err
		}
		id := skill.ID{Namespace: namespace.Name, Name: sub.Name}
		if sub.origin == nil {
			err = tx.CreateSkill(ctx, id, sub.kind, s.Now())
		} else {
			err = tx.CreateImportedSkill(ctx, sub.newSkill(id), s.Now())
		}
		if err != nil {
			return err
		}
		locked, err := s.lockToPublish(ctx, tx, id)
		if err != nil {
			return err
		}
		before := servingOf(locked)
		if final, err = s.plan(ctx, tx.Reader, sub, locked, namespace); err != nil {
			return err
		}
		if err := s.store(ctx, tx, sub, final, tested); err != nil {
			return err
		}
		return s.saveReleases(ctx, tx, sub.caller, locked, before, final.changed...)
	})
	return final, err
}

// lockToPublish locks a skill, and takes its unchanged releases from the snapshot, so that a long history costs nothing to read.
func (s *Service) lockToPublish(ctx context.Context, tx *postgres.Tx, id skill.ID) (*skill.Skill, error) {
	known := postgres.Known{}
	if s.Catalog.Entry(id) != nil {
		// If the database was restored during the smoke test, the snapshot must be loaded again first.
		if err := s.Catalog.Sync(ctx); err != nil {
			return nil, err
		}
		if entry := s.Catalog.Entry(id); entry != nil {
			known[entry.Row] = entry.Clone()
		}
	}
	return tx.LockSkillAgain(ctx, id, known)
}

// store writes the final plan's release, if it is still the one that was tested.
func (s *Service) store(ctx context.Context, tx *postgres.Tx, sub *submission, final, tested *plan) error {
	switch {
	case sub.packaged != nil && !bytes.HasPrefix(sub.source, []byte(final.skill.String()+"@")):
		return api.Problemf(api.CodeConflict, "%s was just published under another spelling of its name: publish again", final.skill.ID)
	case !final.isNew:
		return s.storeRepeat(ctx, tx, sub, final)
	case final.release.Endpoint != tested.release.Endpoint:
		return api.Problemf(api.CodeConflict, "the namespace's base_url changed during the smoke invoke: publish again")
	}
	final.smoke = tested.smoke
	return s.storeRelease(ctx, tx, sub, final)
}

// ensureNamespace locks a namespace against changes, and creates it if it is missing.
func (s *Service) ensureNamespace(ctx context.Context, tx *postgres.Tx, caller access.Caller, name string) (*api.Namespace, error) {
	namespace, err := tx.ShareNamespace(ctx, name)
	if err != nil || namespace != nil {
		return namespace, err
	}
	if err := api.Refuse(api.CodeInvalidManifest, s.checkLookAlike(caller, "/skill/namespace", name)...); err != nil {
		return nil, err
	}
	return s.createNamespace(ctx, tx, caller, name)
}

func (s *Service) storeRepeat(ctx context.Context, tx *postgres.Tx, sub *submission, p *plan) error {
	act := postgres.Act{Action: "promote", Subject: p.skill.ID, Version: sub.Version}
	if len(p.changed) > 0 {
		if err := tx.Audit(ctx, sub.caller, s.Now(), act); err != nil {
			return err
		}
	}
	if !p.newSignature {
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
	content := postgres.Content{Source: sub.source, Manifest: sub.JSON, Smoke: p.smoke, Signature: sub.options.Signature}
	if sub.packaged != nil {
		content.Package = &sub.Package
		if err := tx.SaveBlobs(ctx, p.skill, sub.blobs); err != nil {
			return err
		}
	}
	if err := tx.CreateRelease(ctx, p.skill, p.release, content); err != nil {
		return err
	}
	if err := CheckStorage(ctx, tx.Reader, p.skill.Namespace); err != nil {
		return err
	}
	current, held := p.skill.Current() == p.release, p.release.Hold == skill.Held
	err := tx.Audit(ctx, sub.caller, now, postgres.Act{Action: "publish", Subject: p.skill.ID, Version: sub.Version, Detail: map[string]any{
		"digest": sub.Digest, "endpoint": p.release.Endpoint, "smoke": p.smoke.Level, "current": current,
		"signer": p.release.Signer, "canary": sub.options.Canary, "held": held,
	}})
	if err != nil {
		return err
	}
	details := map[string]any{"digest": sub.Digest, "current": current, "held": held}
	if err := hook.Announce(ctx, tx, sub.caller, now, api.EventPublished, p.skill, p.release, details); err != nil {
		return err
	}

	// A source keeps listing a tool that nobody uses, so its new versions are no sign of life.
	if p.skill.Source != "" && len(p.skill.Releases) > 1 {
		return nil
	}
	p.skill.RenewedAt = now
	if p.skill.State != api.StateZombie || held {
		return nil
	}
	p.skill.Revive()
	return lifecycle.Announce(ctx, tx, sub.caller, now, p.skill, api.StateZombie, "revived by version "+sub.Version)
}
