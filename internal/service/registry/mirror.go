package registry

import (
	"context"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
)

// Mirror is one sync of a source that copies another hub's namespace. It is not safe for concurrent use.
type Mirror struct {
	Caller access.Caller
	Source skill.ID
	// Private is true if the origin's namespace is.
	Private bool
	// Review holds each new version.
	Review bool
	DryRun bool

	// planned holds, by key, the skills that a dry run would have made, so that their dependents can be checked.
	planned map[string]*skill.Skill
}

// Copy is one version from a mirror's origin.
type Copy struct {
	// ID is the skill's on this hub, and Upstream its name at the origin.
	ID       skill.ID
	Upstream string
	Kind     api.Kind
	Original skill.Original
	Version  string
	// Endpoint is empty to take the manifest's.
	Endpoint  string
	Signature []byte
	// Content returns the manifest, or the package's zip.
	Content func() ([]byte, error)
}

// mirroring is the part of a submission that only a mirror's have.
type mirroring struct {
	*Mirror
	original skill.Original
}

// Owns reports whether the mirror made a skill, from the origin's skill of this name.
func (m *Mirror) Owns(target *skill.Skill, upstream string) bool {
	return skill.Fold(target.Source) == m.Source.Key() && target.Upstream == upstream
}

// PublishCopy publishes a version for a mirror, with every check of a publish. As for ImportPackage, a refusal is not audited.
func (s *Service) PublishCopy(ctx context.Context, m *Mirror, copied Copy) (api.Published, error) {
	sub := m.submission(copied)
	if copied.Kind.Packaged() {
		return s.publishFiles(ctx, sub, func() (*bundle.Bundle, error) {
			archive, err := copied.Content()
			if err != nil {
				return nil, err
			}
			return bundle.ReadZip(archive)
		})
	}
	source, err := copied.Content()
	if err != nil {
		return api.Published{}, err
	}
	return s.publishManifest(ctx, sub, source)
}

func (m *Mirror) submission(copied Copy) *submission {
	options := api.PublishOptions{
		Namespace: copied.ID.Namespace, Name: copied.ID.Name, Version: copied.Version,
		Endpoint: copied.Endpoint, Signature: copied.Signature, DryRun: m.DryRun,
	}
	origin := &Origin{Source: m.Source, Upstream: copied.Upstream}
	return &submission{options: options, caller: m.Caller, origin: origin, mirror: &mirroring{m, copied.Original}}
}

// wouldExpose reports whether a private origin's version would be public in a namespace, which is nil if it is still to be made.
func (m *Mirror) wouldExpose(namespace *api.Namespace) bool {
	return m.Private && !m.DryRun && (namespace == nil || namespace.Visibility != api.Private)
}

// adopt gives a new release the place that it has at the origin.
func (m *mirroring) adopt(p *plan) {
	p.skill.FollowReleases(m.original, p.release)
	p.changed = []*skill.Release{p.release}
	if m.Review && p.release.Hold != skill.Held {
		p.release.Hold, p.inReview = skill.Held, true
	}
}

// withdrawn reports whether the origin keeps a version out of use. It need not fit its neighbours, which were not checked against it.
func (m *mirroring) withdrawn(release *skill.Release) bool {
	theirs := m.original.Versions[skill.VersionKey(release.Version)]
	return theirs.Yanked || theirs.Hold == skill.RolledBack || theirs.Hold == skill.Inactive
}

// remember keeps a dry run's release.
func (m *mirroring) remember(p *plan) {
	if m.planned == nil {
		m.planned = map[string]*skill.Skill{}
	}
	if known := m.planned[p.skill.Key()]; known != nil {
		known.Add(p.release)
	} else {
		m.planned[p.skill.Key()] = p.skill
	}
}

// AmendCopy gives a mirrored version the endpoint and the signature that its origin has changed to. Either may be empty.
func (s *Service) AmendCopy(ctx context.Context, m *Mirror, of *skill.Skill, release *skill.Release, endpoint string, signature []byte) error {
	if signature != nil {
		content, err := s.Store.Content(ctx, of, release)
		if err != nil {
			return err
		}
		spec, err := manifest.Load(content.Manifest)
		if err != nil {
			return err
		}
		// Publishing the same content again changes only its signature.
		sub := m.submission(Copy{Upstream: of.Upstream, Signature: signature})
		sub.Manifest, sub.kind, sub.source = &manifest.Manifest{Spec: spec, Digest: release.Digest}, of.Kind, content.Source
		if _, err := s.publish(ctx, sub); err != nil {
			return err
		}
	}
	if endpoint == "" {
		return nil
	}
	return s.move(ctx, m.Caller, of, release, moveRequest{template: endpoint, dryRun: m.DryRun})
}
