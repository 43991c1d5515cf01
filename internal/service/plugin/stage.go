package plugin

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/scan"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/registry"
)

// Stage checks a version of a plugin, and keeps it for an admin to activate. It uses
// the options Namespace, DryRun, Smoke and Signature.
func (s *Service) Stage(ctx context.Context, caller access.Caller, archive []byte, options api.PublishOptions) (staged api.PluginVersion, err error) {
	defer s.count("stage", &err)
	namespace := strings.ToLower(options.Namespace)
	if namespace == "" {
		return staged, api.Refuse(api.CodeMalformed, api.Faultf("/namespace", "required",
			"the plugin needs a namespace: give one with --namespace, or ?namespace= in the URL"))
	} else if err := skill.CheckNamespace(namespace); err != nil {
		return staged, api.Refuse(api.CodeMalformed, api.Faultf("/namespace", "invalid_name", "%v", err))
	}
	if err := caller.RequireIn(api.ScopePublish, namespace); err != nil {
		return staged, err
	}
	ctx, release := context.WithCancel(ctx)
	defer release()
	c, err := s.open(ctx, caller, namespace, func() ([]byte, error) { return archive, nil }, options.Smoke == api.SmokeExecute)
	if err != nil {
		return staged, err
	}
	if err := c.sign(options.Signature); err != nil {
		return staged, err
	}
	if err := c.checkSigner(ctx, s.Store.Reader); err != nil {
		return staged, err
	}
	earlier, err := c.alreadyStaged(ctx, s.Store.Reader)
	if api.CodeOf(err) == api.CodeVersionExists && len(c.Faults) > 0 {
		c.Faults, err = append(c.Faults, c.versionTaken()...), nil
	}
	if err != nil {
		return staged, err
	} else if earlier != nil && !options.DryRun && c.signature == nil {
		err = markVerified(ctx, s.Store.Reader, earlier)
		return *earlier, err
	}
	if err := s.check(ctx, c); err != nil {
		return staged, err
	}
	if faults, err := s.checkScripts(ctx, c); err != nil || len(faults) > 0 {
		return staged, cmp.Or(err, api.Refuse(api.CodeInvalidPlugin, faults...))
	}

	staged = c.summary()
	staged.StagedAt = s.Now().UTC().Truncate(time.Microsecond)
	if !options.DryRun {
		err = s.change(ctx, func(ctx context.Context, tx *postgres.Tx, plugins map[string]*postgres.Plugin) error {
			return s.store(ctx, tx, c, plugins[c.ID.Key()], &staged, archive)
		})
	}
	staged.Warnings = append([]api.Fault{}, slices.Concat(c.Warnings, c.skills.Warnings, c.advice(staged))...)
	return staged, err
}

func (s *Service) store(ctx context.Context, tx *postgres.Tx, c *candidate, known *postgres.Plugin, staged *api.PluginVersion, archive []byte) error {
	if err := cmp.Or(c.checkSigner(ctx, tx.Reader), s.checkSignatureRule(ctx, tx.Reader, c)); err != nil {
		return err
	}
	if earlier, err := c.alreadyStaged(ctx, tx.Reader); err != nil {
		return err
	} else if earlier != nil {
		*staged = *earlier
		return s.signAgain(ctx, tx, c, staged)
	}
	if known == nil {
		if err := tx.SavePlugin(ctx, &postgres.Plugin{ID: c.ID, Reach: access.Patterns{c.ID.Namespace}}); err != nil {
			return err
		}
	}
	if err := tx.StagePluginVersion(ctx, c.ID, *staged, archive); err != nil {
		return err
	}
	if err := registry.CheckStorage(ctx, tx.Reader, c.ID.Namespace); err != nil {
		return err
	}
	staged.Created = true
	signer := cmp.Or(c.signature, &api.Signature{}).Fingerprint
	return s.audit(ctx, tx, c.caller, "stage", c.ID, c.Version, map[string]any{"digest": c.digest, "signer": signer})
}

// alreadyStaged returns the version if the same files are staged under it, and fails if different ones ever were.
func (c *candidate) alreadyStaged(ctx context.Context, db postgres.Reader) (*api.PluginVersion, error) {
	found, err := db.PluginVersion(ctx, c.ID, c.Version)
	switch {
	case err != nil || found == nil:
		return nil, err
	case found.Digest != c.digest:
		return nil, api.Refuse(api.CodeVersionExists, c.versionTaken()...)
	case found.Removed:
		return nil, nil
	}
	return &found.PluginVersion, nil
}

func (c *candidate) versionTaken() []api.Fault {
	return c.At("/version").Fault("version_exists", "%s is taken by other content, and versions never change: raise the version", c.reference())
}

// advice tells the publisher what the admin will have to decide.
func (c *candidate) advice(staged api.PluginVersion) (warnings []api.Fault) {
	if scan.Severe(staged.Findings) {
		warnings = c.At("").Fault("severe_findings",
			"the scan found something severe: fix it and raise the version, or ask an admin to accept the findings")
	}
	for _, hook := range c.Hooks {
		if !(access.Patterns{c.ID.Namespace}).Cover(hook.Spec.Namespaces...) {
			warnings = append(warnings, hook.Locate(api.Faultf("/namespaces", "out_of_reach",
				"the hook reaches no further than %s unless an admin widens the plugin's reach when activating it", c.ID.Namespace))...)
		}
	}
	return warnings
}
