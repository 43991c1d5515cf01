package registry

import (
	"context"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/scan"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/skillfile"
)

const (
	firstVersion = "0.1.0"
	// numberings is how often a package with no version may lose the race for a number.
	numberings = 20
)

// packaged is the part of a submission that only packages have.
type packaged struct {
	postgres.Package
	files *bundle.Bundle
	// blobs holds the content of the files and of their export, by hash.
	blobs map[string][]byte
}

// NewUnpacking returns room for two packages at once. An archive's size says
// nothing of what it unpacks to, so each counts as one of the largest.
func NewUnpacking() *limits.Budget { return limits.NewBudget("packages to check", 2, 30*time.Second) }

// PublishArchive is PublishPackage for a zip or a tar.gz.
func (s *Service) PublishArchive(ctx context.Context, caller access.Caller, archive []byte, options api.PublishOptions) (api.Published, error) {
	return s.submit(ctx, caller, options, func(sub *submission) (api.Published, error) {
		return s.publishFiles(ctx, sub, func() (*bundle.Bundle, error) { return bundle.Unpack(archive) })
	})
}

// PublishPackage checks a skill's files, scans them and stores the version.
func (s *Service) PublishPackage(ctx context.Context, caller access.Caller, files *bundle.Bundle, options api.PublishOptions) (api.Published, error) {
	return s.submit(ctx, caller, options, func(sub *submission) (api.Published, error) {
		return s.publishFiles(ctx, sub, func() (*bundle.Bundle, error) { return files, nil })
	})
}

func (s *Service) publishFiles(ctx context.Context, sub *submission, open func() (*bundle.Bundle, error)) (published api.Published, err error) {
	if sub.options.Endpoint != "" {
		return published, api.Refuse(api.CodeMalformed, api.Faultf("/endpoint", "not_allowed", "a package has no endpoint: leave the parameter out"))
	}
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	if err := s.Unpacking.Take(ctx, 1); err != nil {
		return published, err
	}
	files, err := open()
	if err != nil {
		return published, err
	}
	read, err := skillfile.Read(files, skillfile.Options{Namespace: sub.options.Namespace, Name: sub.options.Name, Version: sub.options.Version})
	if err != nil {
		return published, err
	}
	if err := sub.caller.RequireIn(api.ScopePublish, read.ID.Namespace); err != nil {
		return published, err
	}
	if sub.packaged, err = examine(files, read); err != nil {
		return published, err
	}
	sub.kind = read.Kind

	for range numberings {
		if err := s.Catalog.Sync(ctx); err != nil {
			return published, err
		}
		version := read.Version
		if version == "" {
			version = s.number(read.ID, sub.Files)
		}
		if sub.Manifest, err = read.Manifest(version); err != nil {
			return published, err
		}
		// As the skill is spelled here, so that a client can rebuild the document from any reply.
		sub.source = bundle.Document(s.spelling(read.ID), sub.Version, sub.Files)
		sub.Digest = bundle.Digest(sub.source)
		if published, err = s.publish(ctx, sub); read.Version != "" || api.CodeOf(err) != api.CodeVersionExists {
			break
		}
	}
	return published, err
}

func examine(files *bundle.Bundle, read *skillfile.Skill) (*packaged, error) {
	export, err := read.Conform()
	if err != nil {
		return nil, err
	}
	p := &packaged{files: files, blobs: map[string][]byte{}, Package: postgres.Package{
		Findings: scan.Package(files, read.ID.Name),
		Export:   postgres.Export{Name: export.Name, Description: export.Description, Frontmatter: export.Frontmatter},
	}}
	p.Files, p.ArchiveDigest = p.keep(files)
	p.Export.Files, p.Export.ArchiveDigest = p.keep(export.Bundle)
	return p, nil
}

func (p *packaged) keep(files *bundle.Bundle) (listing []api.File, archiveDigest string) {
	listing = files.Listing()
	for i, file := range listing {
		p.blobs[file.SHA256] = files.Files[i].Data
	}
	return listing, bundle.Digest(files.Zip())
}

// spelling returns a skill's name as it was first written, "-" or "_".
func (s *Service) spelling(id skill.ID) skill.ID {
	if entry := s.Catalog.Entry(id); entry != nil {
		return entry.ID
	}
	if namespace := s.Catalog.Namespace(id.Namespace); namespace != nil {
		id.Namespace = namespace.Name
	}
	return id
}

// number gives a version to files that name none: that of the newest or the
// current release if they are the same files, and else the next patch.
func (s *Service) number(id skill.ID, files []api.File) string {
	entry := s.Catalog.Entry(id)
	if entry == nil || len(entry.Releases) == 0 {
		return firstVersion
	}
	newest := entry.Releases[len(entry.Releases)-1]
	candidates := []*skill.Release{entry.Current, newest}
	if at := slices.IndexFunc(candidates, func(release *skill.Release) bool {
		return release != nil && release.Digest == bundle.Digest(bundle.Document(entry.ID, release.Version.String(), files))
	}); at >= 0 {
		return candidates[at].Version.String()
	}
	return freeVersion(entry.Skill, newest.Version)
}

func freeVersion(target *skill.Skill, taken *semver.Version) string {
	next := taken.IncPatch()
	for target.Release(&next) != nil {
		next = next.IncPatch()
	}
	return next.String()
}

// Release lets a version that its scan held be offered.
func (s *Service) Release(ctx context.Context, caller access.Caller, id skill.ID, version string) (api.Version, error) {
	if _, err := s.owned(ctx, caller, api.ScopeAdmin, id); err != nil {
		return api.Version{}, err
	}
	return s.changeRelease(ctx, caller, id, version, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill, release *skill.Release) (string, error) {
		if release.Hold != skill.Held {
			return "", nil
		}
		release.Hold = ""
		return "release", checkReturn(ctx, tx.Reader, locked, release)
	})
}
