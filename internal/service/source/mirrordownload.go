package source

import (
	"context"
	"fmt"
	"io"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/origin"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/transport"
)

// download is a version that has passed its digest, and waits in the spool.
type download struct {
	of *origin.Skill
	origin.Release
	// content is nil for a version that this hub has, whose endpoint or signature has changed. signature is nil for none.
	content, signature *io.SectionReader
}

// downloadNew fetches the versions of a skill that this hub lacks, and may take.
func (m *mirror) downloadNew(ctx context.Context, theirs *origin.Skill) error {
	own := m.copyOf(theirs)
	for _, release := range theirs.Releases {
		var copied *skill.Release
		if own != nil {
			copied = own.Release(release.Version)
		}
		var err error
		if copied != nil {
			err = m.downloadChanges(ctx, theirs, release, copied)
		} else if why := m.whyNotDownloaded(theirs, release); why != "" {
			m.report(theirs, api.SyncSkipped, release.Version.String(), why)
		} else {
			err = m.download(ctx, theirs, release)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// whyNotDownloaded runs the checks that need no content, so that a version which fails them is not fetched at each sync.
func (m *mirror) whyNotDownloaded(theirs *origin.Skill, release origin.Release) string {
	own, namespace := m.copyOf(theirs), m.Catalog.Namespace(m.id.Namespace)
	missing := slices.IndexFunc(release.Dependencies, m.lacks)
	restoring := own != nil && theirs.State.Live() && own.Mirrored != nil && own.Mirrored.State == api.StateRetired
	switch {
	case release.Hold == skill.Held:
		return "the origin holds it until an admin there releases it"
	case own != nil && own.State == api.StateRetired && !restoring:
		return "its copy is retired"
	case release.Signer != "":
		if why := m.whyNotTrusted(theirs, release); why != "" {
			return why
		}
	case namespace != nil && namespace.RequireSignature:
		return "it is not signed, and " + namespace.Name + " takes only signed versions"
	}
	if missing >= 0 {
		return fmt.Sprintf("it depends on %.140s, which this hub lacks: mirror that too", release.Dependencies[missing])
	}
	if m.spool.size > maxSpoolBytes {
		return "this sync has downloaded 1 GiB already: sync again"
	}
	return m.refusals.Reasons[release.Digest]
}

func (m *mirror) whyNotTrusted(theirs *origin.Skill, release origin.Release) string {
	if theirs.Kind.Packaged() && m.idOf(theirs) != theirs.ID {
		return "its signature covers the name " + theirs.String() + ": mirror it into a namespace of that name"
	}
	if !m.Catalog.Keyring(m.id.Namespace).HasActiveKey(release.Signer) {
		return fmt.Sprintf("it is signed by %.70s, which is not an active key of %s here: have an admin add the key, with 'skillshub key add'",
			release.Signer, m.id.Namespace)
	}
	return ""
}

// lacks reports whether a dependency is neither on this hub nor about to be mirrored.
func (m *mirror) lacks(dependency string) bool {
	needed, err := skill.ParseDependency(dependency)
	return err == nil && m.Catalog.Visible(m.writer.Caller, needed.ID) == nil && !m.wantedKeys[needed.ID.Key()]
}

func (m *mirror) download(ctx context.Context, theirs *origin.Skill, release origin.Release) (err error) {
	d := &download{of: theirs, Release: release}
	d.content, err = m.spool.add(func(to io.Writer) error { return m.origin.Content(ctx, theirs, release.Version, to) })
	if origin.Refused(err, api.CodeForbidden) && release.Endpoint == "" {
		m.report(theirs, api.SyncSkipped, release.Version.String(), hiddenEndpoint)
		return nil
	}
	if err != nil {
		return err
	}
	if err := m.verify(ctx, d); err != nil {
		return err
	}
	return m.queue(ctx, d, release.Signer != "")
}

const hiddenEndpoint = "the origin hides its endpoint, since its calls may need approval: " +
	"it can be mirrored only if its manifest names the endpoint, and the credential may publish there"

// downloadChanges checks a version that this hub has against the origin's, whose endpoint and signature may change.
func (m *mirror) downloadChanges(ctx context.Context, theirs *origin.Skill, release origin.Release, copied *skill.Release) error {
	// A package's digest covers its name, so a copy in another namespace has its own.
	if copied.Digest != release.Digest && (m.idOf(theirs) == theirs.ID || !theirs.Kind.Packaged()) {
		return transport.SourceFailed(api.ReasonDigestMismatch,
			"%s@%s has another digest at the origin than its copy here, and versions never change: check the URL, or exclude the skill",
			theirs.ID, release.Version)
	}
	signedAgain := release.Signer != "" && release.Signer != copied.Signer
	if why := m.whyNotTrusted(theirs, release); signedAgain && why != "" {
		signedAgain = false
		m.report(theirs, api.SyncSkipped, release.Version.String(), "its new signature is not copied: "+why)
	}
	if release.Endpoint == copied.Endpoint {
		release.Endpoint = ""
	}
	if !signedAgain && release.Endpoint == "" {
		return nil
	}
	return m.queue(ctx, &download{of: theirs, Release: release}, signedAgain)
}

func (m *mirror) queue(ctx context.Context, d *download, withSignature bool) (err error) {
	if withSignature {
		d.signature, err = m.spool.add(func(to io.Writer) error { return m.origin.Signature(ctx, d.of, d.Version, to) })
	}
	m.downloads = append(m.downloads, d)
	return err
}

// verify proves that a download is what the origin's digest covers.
func (m *mirror) verify(ctx context.Context, d *download) error {
	ctx, endTurn := context.WithCancel(ctx)
	defer endTurn()
	if _, err := m.Registry.Intake.Enter(ctx); err != nil {
		return err
	}
	covered, err := readSpooled(d.content)
	if err != nil {
		return err
	}
	if d.of.Kind.Packaged() {
		files, err := bundle.ReadZip(covered)
		if err != nil {
			return digestMismatch(d)
		}
		covered = bundle.Document(d.of.ID, d.Version.String(), files.Listing())
	}
	if bundle.Digest(covered) != d.Digest {
		return digestMismatch(d)
	}
	return nil
}

func digestMismatch(d *download) error {
	return transport.SourceFailed(api.ReasonDigestMismatch,
		"what the origin sent as %s@%s does not match its digest: check any proxy or cache in between", d.of.ID, d.Version)
}
