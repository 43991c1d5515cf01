package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/cli/locate"
	"skillshub/internal/domain/signature"
)

type publishCommand struct {
	Files    []string `arg:"" name:"path" help:"Manifests, skills' folders, folders of either, zips, tar.gz files or git URL[#REF]s; - is stdin."`
	Endpoint string   `env:"-" placeholder:"URL" help:"Where the skills are served. Overrides the manifests."`
	DryRun   bool     `env:"-" help:"Run every check, the smoke invoke too, but store nothing."`
	Promote  bool     `env:"-" help:"Make a new major version current at once."`
	Smoke    *string  `env:"-" enum:"execute" placeholder:"execute" help:"Allow a smoke invoke that could really act."`
	Canary   *int     `env:"-" placeholder:"PERCENT" help:"Send this share of calls, 1 to 99, to the new version."`
	signFlags
	packageFlags
	hubFlags
}

// Validate refuses a canary of zero, which the hub would read as a full release.
func (c *publishCommand) Validate() error {
	if c.Canary != nil && (*c.Canary < 1 || *c.Canary > 99) {
		return fmt.Errorf("--canary is %d: give a percentage from 1 to 99", *c.Canary)
	}
	if c.Signature != nil && len(c.Files) > 1 {
		return errors.New("a --signature covers one file: publish them one at a time, or use --sign")
	}
	return nil
}

type signFlags struct {
	Sign      *string `env:"-" xor:"signature" placeholder:"KEY" help:"Sign with an OpenSSH private key or, given its .pub, through ssh-agent."`
	Signature *string `env:"-" xor:"signature" placeholder:"FILE" help:"Send a signature made by 'ssh-keygen -Y sign -n skillshub'."`
}

// signFunc returns the signature file for a document, or nil if nothing is to be signed.
type signFunc func(document []byte) ([]byte, error)

func (f *signFlags) chooseSigner(ctx context.Context, out *Output) (signFunc, error) {
	switch {
	case f.Sign != nil:
		signer, err := loadSigner(ctx, out, *f.Sign)
		return func(document []byte) ([]byte, error) { return signature.Sign(document, signer) }, err
	case f.Signature != nil:
		armored, err := readFile(ctx, *f.Signature)
		// Checked here, so that a private key given by mistake is never sent.
		return func(document []byte) ([]byte, error) {
			_, err := signature.Verify(document, armored)
			return armored, err
		}, err
	}
	return func([]byte) ([]byte, error) { return nil, nil }, nil
}

func (c *publishCommand) Run(ctx context.Context, out *Output) error {
	ctx, cancel := context.WithCancel(ctx) // ends the connection to ssh-agent
	defer cancel()
	sign, err := c.chooseSigner(ctx, out)
	if err != nil {
		return err
	}
	var finder locate.Finder
	defer finder.Close()
	jobs := findJobs(ctx, out, &finder, c.Files, c.read)
	if err := cmp.Or(c.checkAgainst(jobs), requireOneSkill("--signature", c.Signature != nil, jobs)); err != nil {
		return err
	}
	for _, label := range finder.SkippedManifests(jobs) {
		out.note("%s: this manifest is skipped, because the folder also holds a package or a manifest.* file; "+
			"to publish it, give its own path", label)
	}
	hub := c.connectPatiently(out)
	return batch[api.Published]{
		act: func(j *job) (*api.Published, error) {
			if j.Open == nil {
				return c.sendManifest(ctx, hub, j.Manifest, sign)
			}
			return c.sendPackage(ctx, hub, j, sign)
		},
		describe: func(label string, published *api.Published) string { return c.describe(out, label, published) },
	}.run(ctx, out, jobs)
}

func (c *publishCommand) options() api.PublishOptions {
	options := api.PublishOptions{DryRun: c.DryRun, Promote: c.Promote}
	if c.Smoke != nil {
		options.Smoke = *c.Smoke
	}
	if c.Canary != nil {
		options.Canary = *c.Canary
	}
	return options
}

func (c *publishCommand) sendManifest(ctx context.Context, hub *client.Client, content []byte, sign signFunc) (*api.Published, error) {
	var err error
	options := c.options()
	options.Endpoint = c.Endpoint
	if options.Signature, err = sign(content); err != nil {
		return nil, err
	}
	return hub.Publish(ctx, content, options)
}

func (c *publishCommand) sendPackage(ctx context.Context, hub *client.Client, j *job, sign signFunc) (*api.Published, error) {
	flags := c.packageFlags
	if j.RenamedFrom != "" {
		flags.Name = j.ID.Name
	}
	local, err := flags.open(j.Found)
	if err != nil {
		return nil, err
	}
	archive, options := local.files.Pack(), c.options()
	options.Namespace, options.Name, options.Version = flags.Namespace, flags.Name, flags.AsVersion
	if c.Sign == nil && c.Signature == nil {
		return hub.Publish(ctx, archive, options)
	}
	if err := local.resolveIdentity(ctx, hub, archive, options); err != nil {
		return nil, err
	}
	options.Version = local.Version
	if options.Signature, err = sign(local.document()); err != nil {
		return nil, err
	}
	return hub.Publish(ctx, archive, options)
}

func (c *publishCommand) describe(out *Output, label string, published *api.Published) string {
	status, state, detail := "already published", "not current", "smoke level: "+published.Smoke.Level
	if c.DryRun {
		status = "would publish"
	} else if published.Created {
		status = "published"
	}
	if published.Held {
		state = "held"
	} else if published.Current {
		state = "current"
	}
	if published.Smoke.Level == api.SmokeNone {
		detail = string(published.Kind)
	}
	release := published.Namespace + "/" + published.Name + "@" + published.Version
	out.line("%s: %s %s (%s; %s)", label, status, release, state, detail)
	out.warn(published.Warnings)
	out.findings(published.Findings)
	if !published.Held {
		return status
	}
	if !c.DryRun {
		out.note("  nobody can install it until an admin runs 'skillshub release %s'", release)
	}
	return status + " but held"
}
