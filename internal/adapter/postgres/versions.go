package postgres

import (
	"context"
	"encoding/json"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/skill"
)

// Content is the part of a release that never changes.
type Content struct {
	// Source is the signed document: a manifest's bytes, or a package's list of
	// files. Manifest is compact JSON.
	Source, Manifest []byte
	Smoke            api.Smoke
	// Signature is the signature file, or nil. Only it can be replaced.
	Signature []byte
	// Package is nil for an endpoint.
	Package *Package
}

// Content returns what was published as a release.
func (r Reader) Content(ctx context.Context, s *skill.Skill, release *skill.Release) (Content, error) {
	row, err := r.q.VersionContent(ctx, s.Row, skill.VersionKey(release.Version))
	if err != nil {
		return Content{}, err
	}
	if len(row.Source) == 0 {
		return Content{}, api.Problemf(api.CodeNotFound, "%s was purged", s.ID)
	}
	content := Content{Source: row.Source, Manifest: row.Manifest, Smoke: row.Smoke, Signature: row.Signature}
	if row.Package != nil {
		err = json.Unmarshal(row.Package, &content.Package)
	}
	return content, err
}

// CreateRelease stores a new release of a locked skill. SaveSkill must follow.
func (t *Tx) CreateRelease(ctx context.Context, s *skill.Skill, release *skill.Release, content Content) (err error) {
	var packaged []byte
	if content.Package != nil {
		if packaged, err = json.Marshal(content.Package); err != nil {
			return err
		}
	}
	return t.q.CreateVersion(ctx, db.CreateVersionParams{
		SkillID:      s.Row,
		Key:          skill.VersionKey(release.Version),
		Version:      release.Version.String(),
		Digest:       release.Digest,
		Source:       content.Source,
		Manifest:     content.Manifest,
		Smoke:        content.Smoke,
		Endpoint:     release.Endpoint,
		FollowsBase:  release.FollowsBase,
		Level:        int32(release.Level),
		Dependencies: each(release.Dependencies, skill.Dependency.String),
		Promoted:     release.Promoted,
		PublishedAt:  release.PublishedAt,
		Hold:         string(release.Hold),
		Signature:    content.Signature,
		Signer:       release.Signer,
		TrustLevel:   release.Trust.Level,
		TrustFolders: orEmpty(release.Trust.Folders),
		Package:      packaged,
	})
}

// SignRelease stores the signature that a release's Signer made. SaveSkill must follow.
func (t *Tx) SignRelease(ctx context.Context, s *skill.Skill, release *skill.Release, signature []byte) error {
	return t.q.SignVersion(ctx, db.SignVersionParams{
		SkillID: s.Row, Key: skill.VersionKey(release.Version), Signature: signature, Signer: release.Signer,
	})
}

// Purge empties a locked skill's releases and takes them out of service. Their
// version numbers cannot be used again. SaveSkill must follow.
func (t *Tx) Purge(ctx context.Context, s *skill.Skill) error {
	s.Purged, s.Releases = true, nil
	if err := t.purgeBlobs(ctx, s); err != nil {
		return err
	}
	if err := t.Lock(ctx, lockLearning); err != nil {
		return err
	}
	if err := t.ForgetSkill(ctx, s); err != nil {
		return err
	}
	if err := t.q.EraseErrorTallies(ctx, s.Row); err != nil {
		return err
	}
	return t.q.EmptyVersions(ctx, s.Row)
}

func (t *Tx) saveRelease(ctx context.Context, s *skill.Skill, release *skill.Release) error {
	return t.q.SaveVersion(ctx, db.SaveVersionParams{
		SkillID:      s.Row,
		Key:          skill.VersionKey(release.Version),
		Endpoint:     release.Endpoint,
		FollowsBase:  release.FollowsBase,
		Yanked:       release.Yanked,
		Promoted:     release.Promoted,
		Hold:         string(release.Hold),
		TrustLevel:   release.Trust.Level,
		TrustFolders: orEmpty(release.Trust.Folders),
	})
}

func releaseOf(row db.SkillsRow) (*skill.Release, error) {
	version, err := skill.ParseVersion(*row.Version)
	if err != nil {
		return nil, err
	}
	release := &skill.Release{
		Version:     version,
		Digest:      *row.Digest,
		Endpoint:    *row.Endpoint,
		FollowsBase: *row.FollowsBase,
		Level:       int(*row.Level),
		PublishedAt: row.PublishedAt.UTC(),
		Yanked:      *row.Yanked,
		YankedAt:    orZero(row.YankedAt),
		Promoted:    *row.Promoted,
		Hold:        skill.Hold(*row.Hold),
		Signer:      *row.Signer,
	}
	if *row.TrustLevel != "" {
		release.Trust = api.Trust{Level: *row.TrustLevel, Folders: row.TrustFolders}
	}
	for _, text := range row.Dependencies {
		dependency, err := skill.ParseDependency(text)
		if err != nil {
			return nil, err
		}
		release.Dependencies = append(release.Dependencies, dependency)
	}
	return release, nil
}
