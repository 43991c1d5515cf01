package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/cli/install"
	"skillshub/internal/cli/locate"
	"skillshub/internal/domain/signature"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
)

type verifyCommand struct {
	Target string  `arg:"" help:"NAMESPACE/NAME[@VERSION], or the PATH of a manifest or a package, with PATH.sig beside it."`
	Key    *string `env:"-" placeholder:"FILE" help:"The .pub file of the key to trust. The default is to trust the hub's list of keys."`
	packageFlags
	hubFlags
}

// verified is a manifest or a package whose signature is valid.
type verified struct {
	Skill       string `json:"skill"`
	Version     string `json:"version"`
	Digest      string `json:"digest"`
	Fingerprint string `json:"fingerprint"`
	// TrustedBy is "key" or "hub".
	TrustedBy string `json:"trusted_by"`
}

func (c *verifyCommand) Run(ctx context.Context, out *Output) error {
	var (
		target skillReference
		found  *verified
		claim  *api.Signature
		err    error
	)
	if isSignedPath(c.Target) || target.UnmarshalText([]byte(c.Target)) != nil {
		found, err = c.verifyPath(ctx)
	} else {
		found, claim, err = verifyPublished(ctx, c.connect(out), target)
	}
	if err == nil {
		err = c.checkSigner(ctx, out, found, claim)
	}
	return out.finish(found, err, func() {
		whose := map[string]string{"key": "the key that you gave", "hub": "which the hub vouches for"}[found.TrustedBy]
		out.line("%s@%s is signed by %s, %s.", found.Skill, found.Version, found.Fingerprint, whose)
	})
}

// checkSigner decides whether the signer is trusted. claim is what the hub says about the signature, or nil for a local file.
func (c *verifyCommand) checkSigner(ctx context.Context, out *Output, found *verified, claim *api.Signature) error {
	if c.Key == nil {
		found.TrustedBy = "hub"
		if claim == nil {
			return errors.New("anyone can sign a file: give the publisher's public key with --key")
		}
		if !claim.Verified || claim.Fingerprint != found.Fingerprint {
			return fmt.Errorf("it is signed by %s, which is revoked or unknown to the hub: ask the publisher for a new version",
				found.Fingerprint)
		}
		return nil
	}
	found.TrustedBy = "key"
	_, trusted, err := readPublicKey(ctx, *c.Key)
	if err != nil {
		return err
	}
	if trusted != found.Fingerprint {
		return fmt.Errorf("it is signed by %s, and not by %s in %s", found.Fingerprint, trusted, *c.Key)
	}
	if claim != nil && !claim.Verified {
		out.note("warning: the hub says that this key is revoked")
	}
	return nil
}

// isSignedPath reports whether target is a local path. A folder can look like NAMESPACE/NAME, so it counts only with a .sig beside it.
func isSignedPath(target string) bool {
	info, err := os.Stat(target)
	if err == nil && info.IsDir() {
		_, err = os.Stat(filepath.Clean(target) + ".sig")
	}
	return err == nil
}

func (c *verifyCommand) verifyPath(ctx context.Context) (*verified, error) {
	var finder locate.Finder
	defer finder.Close()
	// The first one found is the outermost skill.
	found := finder.Find(ctx, c.Target)[0]
	var local *localPackage
	if found.Open != nil {
		var err error
		if local, err = c.open(found); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Target, err)
		}
		if local.Version == "" {
			return nil, errors.New("a signature covers the version, and this package names none: give it with --as-version")
		}
	}
	armored, err := readFile(ctx, filepath.Clean(c.Target)+".sig")
	if err != nil {
		return nil, err
	}
	if local == nil {
		return verifyDocument(found.Manifest, armored)
	}
	document := local.document()
	fingerprint, err := signature.Verify(document, armored)
	return &verified{Skill: local.ID.String(), Version: local.Version, Digest: bundle.Digest(document), Fingerprint: fingerprint}, err
}

// verifyPackage downloads the files too, so that it checks exactly what an install would get.
func verifyPackage(ctx context.Context, hub *client.Client, target reference, version *api.Version) (*verified, error) {
	release, err := install.Check(ctx, hub, skill.ID{Namespace: target.namespace, Name: target.name}, target.version, version)
	if err != nil {
		return nil, err
	}
	_, err = release.Download(ctx, hub)
	return &verified{Skill: release.ID.String(), Version: version.Version, Digest: version.Digest, Fingerprint: release.Signer}, err
}

func verifyPublished(ctx context.Context, hub *client.Client, target skillReference) (*verified, *api.Signature, error) {
	if err := target.resolve(ctx, hub); err != nil {
		return nil, nil, err
	}
	if target.version == "" {
		current, err := hub.Skill(ctx, target.namespace, target.name)
		if err != nil {
			return nil, nil, err
		}
		if target.version = current.Version; target.version == "" {
			return nil, nil, fmt.Errorf("every version of %s is yanked or held: name one with @VERSION", target.id())
		}
	}
	version, err := hub.Version(ctx, target.namespace, target.name, target.version)
	if err != nil {
		return nil, nil, err
	}
	if version.Signature == nil {
		return nil, nil, fmt.Errorf("%s@%s is not signed", target.id(), target.version)
	}
	if version.Kind.Packaged() {
		found, err := verifyPackage(ctx, hub, target.reference, version)
		return found, version.Signature, err
	}
	document, err := hub.Manifest(ctx, target.namespace, target.name, target.version)
	if err != nil {
		return nil, nil, err
	}
	armored, err := hub.Signature(ctx, target.namespace, target.name, target.version)
	if err != nil {
		return nil, nil, err
	}
	found, err := verifyDocument(document, armored)
	switch {
	case err != nil:
		return nil, nil, err
	case found.Digest != version.Digest:
		return nil, nil, fmt.Errorf("the manifest's digest is %s, but the hub lists %s", found.Digest, version.Digest)
	case releaseKey(found.Skill, found.Version) != releaseKey(target.id(), target.version):
		// A good signature on some other release proves nothing about this one.
		return nil, nil, fmt.Errorf("the hub gave the manifest of %s@%s for %s@%s", found.Skill, found.Version, target.id(), target.version)
	}
	return found, version.Signature, nil
}

// releaseKey is the same for all spellings of one name and version that a hub accepts.
func releaseKey(id, version string) string {
	version, _, _ = strings.Cut(strings.TrimPrefix(version, "v"), "+")
	return strings.ReplaceAll(strings.ToLower(id), "-", "_") + "@" + version
}

func verifyDocument(document, armored []byte) (*verified, error) {
	fingerprint, err := signature.Verify(document, armored)
	if err != nil {
		return nil, err
	}
	parsed, err := manifest.ParseIgnoringEndpoint(document)
	if err != nil {
		return nil, err
	}
	return &verified{Skill: parsed.ID().String(), Version: parsed.Version, Digest: parsed.Digest, Fingerprint: fingerprint}, nil
}
