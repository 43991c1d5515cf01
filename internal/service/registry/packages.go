package registry

import (
	"context"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/scan"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/collection"
	"skillshub/internal/format/skillfile"
)

const (
	// versionAttempts is how many numbers a package with no version tries, while concurrent publishes take them.
	versionAttempts = 20
)

// packaged is the part of a submission that only packages have.
type packaged struct {
	postgres.Package
	files *bundle.Bundle
	// blobs holds the content of the files and of their export, by hash.
	blobs map[string][]byte
}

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
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	scanned, err := s.Intake.Enter(ctx)
	if err != nil {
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
	if sub.packaged, err = scanPackage(files, read); err != nil {
		return published, err
	}
	if sub.kind = read.Kind; !s.Smoke.Skips(sub.kind) {
		if err := scanned(files); err != nil {
			return published, err
		}
	}

	for range versionAttempts {
		if err := s.Catalog.Sync(ctx); err != nil {
			return published, err
		}
		version := read.Version
		if version == "" {
			version = s.pickVersion(read.ID, sub.Files)
		}
		if sub.Manifest, err = read.Manifest(version); err != nil {
			return published, err
		}
		s.setDocument(sub)
		if published, err = s.publish(ctx, sub); read.Version != "" || api.CodeOf(err) != api.CodeVersionExists {
			break
		}
	}
	return published, err
}

// setDocument sets what a package's digest and signature cover. It names the skill
// as the hub spells it, so that a client can rebuild the document from any reply.
func (s *Service) setDocument(sub *submission) {
	sub.source = bundle.Document(s.storedID(sub.ID()), sub.Version, sub.Files)
	sub.Digest = bundle.Digest(sub.source)
}

func scanPackage(files *bundle.Bundle, read *skillfile.Skill) (*packaged, error) {
	export, err := read.Conform()
	if err != nil {
		return nil, err
	}
	p := &packaged{files: files, blobs: map[string][]byte{}, Package: postgres.Package{
		Findings: scan.Package(files, read.ID.Name),
		Export:   postgres.Export{Name: export.Name, Description: export.Description, Frontmatter: export.Frontmatter},
	}}
	p.Files, p.ArchiveDigest = p.addBlobs(files)
	p.Export.Files, p.Export.ArchiveDigest = p.addBlobs(export.Bundle)
	return p, nil
}

func (p *packaged) addBlobs(files *bundle.Bundle) (listing []api.File, archiveDigest string) {
	listing = files.Listing()
	for i, file := range listing {
		p.blobs[file.SHA256] = files.Files[i].Data
	}
	return listing, bundle.Digest(files.Zip())
}

// storedID returns an id as the hub spells it: with "-" or "_", whichever was published first.
func (s *Service) storedID(id skill.ID) skill.ID {
	if entry := s.Catalog.Entry(id); entry != nil {
		return entry.ID
	}
	if namespace := s.Catalog.Namespace(id.Namespace); namespace != nil {
		id.Namespace = namespace.Name
	}
	return id
}

// pickVersion returns the version for a package that declares none: that of the current or
// newest release if it has the same files, or else the next free patch.
func (s *Service) pickVersion(id skill.ID, files []api.File) string {
	entry := s.Catalog.Entry(id)
	if entry == nil || len(entry.Releases) == 0 {
		return collection.FirstVersion
	}
	newest := entry.Releases[len(entry.Releases)-1]
	for _, release := range []*skill.Release{entry.Current, newest} {
		if release != nil && release.Digest == bundle.Digest(bundle.Document(entry.ID, release.Version.String(), files)) {
			return release.Version.String()
		}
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

// Release lifts the hold that a severe scan finding put on a version.
func (s *Service) Release(ctx context.Context, caller access.Caller, id skill.ID, version string) (api.Version, error) {
	if _, err := s.findOwned(ctx, caller, api.ScopeAdmin, id); err != nil {
		return api.Version{}, err
	}
	return s.changeRelease(ctx, caller, id, version, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill, release *skill.Release) (string, error) {
		if release.Hold != skill.Held {
			return "", nil
		}
		release.Hold = ""
		return "release", checkStillCompatible(ctx, tx.Reader, locked, release)
	})
}
