package registry

import (
	"context"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
	"skillshub/internal/transport"
)

// smokeTest tests a plan's release before it is stored. Code that the scan held is never run.
func (s *Service) smokeTest(ctx context.Context, sub *submission, p *plan) (err error) {
	if p.release.Hold == skill.Held && !p.inReview {
		p.smoke.Level = api.SmokeNone
		return nil
	}
	target := transport.NewTarget(p.release, sub.Manifest, func(context.Context) (*bundle.Bundle, error) { return sub.files, nil })
	p.smoke, err = s.Smoke.Run(ctx, sub.kind, target, sub.options.Smoke == api.SmokeExecute)
	return err
}

// retest runs the smoke test of a stored release again, at an endpoint that may be new.
func (s *Service) retest(ctx context.Context, of *skill.Skill, release *skill.Release, endpoint string, execute bool) error {
	if s.Smoke.Skips(of.Kind) {
		return nil
	}
	content, err := s.Store.Content(ctx, of, release)
	if err != nil {
		return err
	}
	stored, err := manifest.Compile(content.Manifest)
	if err != nil {
		return err
	}
	target := transport.NewTarget(release, stored, s.Store.FileLoader(of, release))
	target.Endpoint = endpoint
	_, err = s.Smoke.Run(ctx, of.Kind, target, execute)
	return err
}
