package cli

import (
	"context"
	"errors"
	"fmt"

	"skillshub/api"
	"skillshub/internal/signature"
)

type publishCommand struct {
	Files     []string `arg:"" name:"file" help:"Manifests in JSON or YAML, dependencies first; - is stdin."`
	Endpoint  string   `env:"-" placeholder:"URL" help:"Where the skills are served. Overrides the manifests."`
	DryRun    bool     `env:"-" help:"Run every check, the smoke invoke too, but store nothing."`
	Promote   bool     `env:"-" help:"Make a new major version current at once."`
	Smoke     *string  `env:"-" enum:"execute" placeholder:"execute" help:"Allow a smoke invoke that could really act."`
	Canary    *int     `env:"-" placeholder:"PERCENT" help:"Send this share of calls, 1 to 99, to the new version."`
	Sign      *string  `env:"-" xor:"signature" placeholder:"KEY" help:"Sign with an OpenSSH private key or, given its .pub, through ssh-agent."`
	Signature *string  `env:"-" xor:"signature" placeholder:"FILE" help:"Send a signature made by 'ssh-keygen -Y sign -n skillshub'."`
	formatFlags
	hubFlags
}

// Validate is kong's hook. On the wire, a canary of zero would mean a full release.
func (c *publishCommand) Validate() error {
	if c.Canary != nil && (*c.Canary < 1 || *c.Canary > 99) {
		return fmt.Errorf("--canary is %d: give a percentage from 1 to 99", *c.Canary)
	}
	if c.Signature != nil && len(c.Files) > 1 {
		return errors.New("a --signature covers one file: publish them one at a time, or use --sign")
	}
	return nil
}

// signing returns what gives each manifest its signature file, if it is to have one.
func (c *publishCommand) signing(ctx context.Context, out *Output) (func(manifest []byte) ([]byte, error), error) {
	switch {
	case c.Sign != nil:
		signer, err := loadSigner(ctx, out, *c.Sign)
		return func(manifest []byte) ([]byte, error) { return signature.Sign(manifest, signer) }, err
	case c.Signature != nil:
		armored, err := readNamed(ctx, *c.Signature)
		// Checked here, so that a private key given by mistake is never sent.
		return func(manifest []byte) ([]byte, error) {
			_, err := signature.Verify(manifest, armored)
			return armored, err
		}, err
	}
	return func([]byte) ([]byte, error) { return nil, nil }, nil
}

func (c *publishCommand) Run(ctx context.Context, out *Output) error {
	ctx, hangUp := context.WithCancel(ctx) // on ssh-agent
	defer hangUp()
	sign, err := c.signing(ctx, out)
	if err != nil {
		return err
	}
	hub := c.connect(out)
	options := api.PublishOptions{Endpoint: c.Endpoint, DryRun: c.DryRun, Promote: c.Promote}
	if c.Smoke != nil {
		options.Smoke = *c.Smoke
	}
	if c.Canary != nil {
		options.Canary = *c.Canary
	}
	publish := func(content []byte) (*api.Published, error) {
		if options.Signature, err = sign(content); err != nil {
			return nil, err
		}
		return hub.Publish(ctx, content, options)
	}
	return eachFile(ctx, out, c.Files, publish, func(file string, published *api.Published) {
		verdict, standing := "already published", "not current"
		if c.DryRun {
			verdict = "would publish"
		} else if published.Created {
			verdict = "published"
		}
		if published.Current {
			standing = "current"
		}
		out.line("%s: %s %s/%s@%s (%s; smoke level: %s)",
			file, verdict, published.Namespace, published.Name, published.Version, standing, published.Smoke.Level)
		out.warn(published.Warnings)
	})
}
