package install

import (
	"context"
	"fmt"
	"strings"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/domain/signature"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
)

// Release is a version whose list of files matches its digest and its signature.
type Release struct {
	*api.Version
	ID skill.ID
	// Signer is the fingerprint of the key that signed it, or "". checkTrust decides whether that key is trusted.
	Signer string
}

// Check verifies that the hub described the version that was asked for, and that its digest and signature match. An endpoint has no
// files to check.
func Check(ctx context.Context, hub *client.Client, id skill.ID, version string, described *api.Version) (*Release, error) {
	given, err := skill.ParseID(described.Namespace + "/" + described.Name)
	if err != nil || given.Key() != id.Key() || !sameVersion(described.Version, version) {
		// A good signature on some other release proves nothing about this one.
		return nil, fmt.Errorf("the hub gave %s/%s@%s in its place", described.Namespace, described.Name, described.Version)
	}
	release := &Release{Version: described, ID: given}
	if !described.Kind.Packaged() {
		return release, nil
	}
	if digest := release.digestOf(described.Files); digest != described.Digest {
		return nil, fmt.Errorf("its list of files has the digest %s, but the hub lists %s", digest, described.Digest)
	}
	if described.Signature == nil {
		return release, nil
	}
	armored, err := hub.Signature(ctx, id.Namespace, id.Name, version)
	if err != nil {
		return nil, err
	}
	release.Signer, err = signature.Verify(bundle.Document(given, described.Version, described.Files), armored)
	if err != nil {
		return nil, err
	}
	return release, nil
}

func sameVersion(a, b string) bool {
	first, errFirst := skill.ParseVersion(a)
	second, errSecond := skill.ParseVersion(strings.TrimPrefix(b, "v"))
	return errFirst == nil && errSecond == nil && first.Equal(second)
}

func (r *Release) String() string { return r.ID.String() + "@" + r.Version.Version }

func (r *Release) digestOf(files []api.File) string {
	return bundle.Digest(bundle.Document(r.ID, r.Version.Version, files))
}

// Download gets the files, and proves that they are those that the digest covers.
func (r *Release) Download(ctx context.Context, hub *client.Client) (*bundle.Bundle, error) {
	archive, err := hub.Archive(ctx, r.ID.Namespace, r.ID.Name, r.Version.Version)
	if err != nil {
		return nil, err
	}
	if digest := bundle.Digest(archive); digest != r.ArchiveDigest {
		return nil, fmt.Errorf("the archive of %s has the digest %s, but the hub lists %s: check any proxy or cache in between",
			r, digest, r.ArchiveDigest)
	}
	files, err := bundle.ReadZip(archive)
	if err != nil {
		return nil, err
	}
	if digest := r.digestOf(files.Listing()); digest != r.Digest {
		return nil, fmt.Errorf("the files of %s have the digest %s, and not the published %s: tell the hub's admin", r, digest, r.Digest)
	}
	return files, nil
}

// checkTrust decides whether a release may replace the entry that the lock pins, which may be nil.
func (in *Installer) checkTrust(r *Release, pinned *Entry) error {
	switch {
	case r.Hold == api.HoldHeld:
		return fmt.Errorf("%s is held for a severe finding: an admin must release it", r)
	case r.Signature != nil && (!r.Signature.Verified || r.Signature.Fingerprint != r.Signer):
		return fmt.Errorf("%s is signed by %s, which is revoked or unknown to the hub: ask the publisher to sign it again", r, r.Signer)
	case r.Signer == "" && in.RequireSignature:
		return fmt.Errorf("%s is not signed, and --require-signature is set: ask the publisher to sign it", r)
	case pinned == nil:
		return nil
	case sameVersion(pinned.Version, r.Version.Version) && pinned.Digest != r.Digest:
		return fmt.Errorf("%s has the digest %s on this hub, but %s pins %s: check --url, or delete the entry to accept other content",
			r, r.Digest, LockName, pinned.Digest)
	case pinned.Signer == "" || pinned.Signer == r.Signer || in.AcceptSigner:
		return nil
	}
	signed := "not signed"
	if r.Signer != "" {
		signed = "signed by " + r.Signer
	}
	return fmt.Errorf("%s is %s, but %s has it signed by %s: ask the publisher why, and pass --accept-signer if all is well",
		r, signed, LockName, pinned.Signer)
}
