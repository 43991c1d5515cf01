package postgres

import (
	"context"
	"encoding/json"

	"skillshub/api"
	"skillshub/internal/postgres/internal/db"
	"skillshub/internal/skill"
)

// Content is the part of a release that never changes.
type Content struct {
	// Source is the bytes that were published, and Manifest the same as compact JSON.
	Source, Manifest []byte
	Smoke            api.Smoke
}

// Content returns what was published as a release.
func (r Reader) Content(ctx context.Context, s *skill.Skill, release *skill.Release) (Content, error) {
	row, err := read(ctx, func(ctx context.Context) (db.VersionContentRow, error) {
		return r.q.VersionContent(ctx, s.Row, skill.VersionKey(release.Version))
	})
	if err != nil {
		return Content{}, err
	}
	if len(row.Source) == 0 {
		return Content{}, api.Problemf(api.CodeNotFound, "%s was purged", s.ID)
	}
	content := Content{Source: row.Source, Manifest: row.Manifest}
	return content, json.Unmarshal(row.Smoke, &content.Smoke)
}

// CreateRelease stores a new release of a locked skill. SaveSkill must follow.
func (t *Tx) CreateRelease(ctx context.Context, s *skill.Skill, release *skill.Release, content Content) error {
	smoke, err := json.Marshal(content.Smoke)
	if err != nil {
		return err
	}
	return translate(t.q.CreateVersion(ctx, db.CreateVersionParams{
		SkillID:      s.Row,
		Key:          skill.VersionKey(release.Version),
		Version:      release.Version.String(),
		Digest:       release.Digest,
		Source:       content.Source,
		Manifest:     content.Manifest,
		Smoke:        smoke,
		Endpoint:     release.Endpoint,
		FollowsBase:  release.FollowsBase,
		Level:        int32(release.Level),
		Dependencies: each(release.Dependencies, skill.Dependency.String),
		Promoted:     release.Promoted,
		PublishedAt:  release.PublishedAt,
	}))
}

// Purge empties a locked skill's releases and drops them from service, leaving
// their numbers spent. SaveSkill must follow.
func (t *Tx) Purge(ctx context.Context, s *skill.Skill) error {
	s.Purged, s.Releases = true, nil
	return translate(t.q.EmptyVersions(ctx, s.Row))
}

func (t *Tx) saveRelease(ctx context.Context, s *skill.Skill, release *skill.Release) error {
	return translate(t.q.SaveVersion(ctx, db.SaveVersionParams{
		SkillID:     s.Row,
		Key:         skill.VersionKey(release.Version),
		Endpoint:    release.Endpoint,
		FollowsBase: release.FollowsBase,
		Yanked:      release.Yanked,
		Promoted:    release.Promoted,
	}))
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
		Promoted:    *row.Promoted,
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
