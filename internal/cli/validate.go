package cli

import (
	"cmp"
	"context"
	"strings"

	"skillshub/api"
	"skillshub/internal/cli/locate"
	"skillshub/internal/domain/scan"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
)

// anyNamespace is a placeholder that lets a package with no namespace be validated. Nobody would choose this name.
const anyNamespace = "namespace-not-given"

type validateCommand struct {
	Files []string `arg:"" name:"path" help:"Whatever publish takes; - is stdin."`
	packageFlags
	formatFlags
}

// validated is the part of api.Published that is known without a hub.
type validated struct {
	Namespace string      `json:"namespace"`
	Name      string      `json:"name"`
	Version   string      `json:"version"`
	Kind      api.Kind    `json:"kind"`
	Digest    string      `json:"digest"`
	Warnings  []api.Fault `json:"warnings"`

	Findings []api.Finding `json:"findings,omitzero"`
	Held     bool          `json:"held,omitempty"`
	// Document is what a package's signature covers, once it has a namespace and a version.
	Document string `json:"document,omitempty"`
}

func (c *validateCommand) Run(ctx context.Context, out *Output) error {
	var finder locate.Finder
	defer finder.Close()
	jobs := findJobs(ctx, out, &finder, c.Files, c.readInAnyNamespace)
	if err := c.checkAgainst(jobs); err != nil {
		return err
	}
	return batch[validated]{act: c.validate, describe: func(label string, valid *validated) string {
		status := "valid"
		if valid.Held {
			status = "valid but would be held"
		}
		out.line("%s: %s is %s", label, strings.Trim(valid.Namespace+"/"+valid.Name+"@"+valid.Version, "/@"), status)
		out.warn(valid.Warnings)
		out.findings(valid.Findings)
		return status
	}}.run(ctx, out, jobs)
}

func (c *validateCommand) openInAnyNamespace(found locate.Found) (*localPackage, error) {
	files, err := found.Open()
	if err != nil {
		return nil, err
	}
	return c.readInAnyNamespace(files)
}

func (c *validateCommand) readInAnyNamespace(files *bundle.Bundle) (*localPackage, error) {
	flags := c.packageFlags
	local, err := flags.read(files)
	if err != nil && flags.Namespace == "" {
		flags.Namespace = anyNamespace
		return flags.read(files)
	}
	return local, err
}

func (c *validateCommand) validate(j *job) (*validated, error) {
	if j.Open == nil {
		parsed, err := manifest.Parse(j.Manifest)
		if err != nil {
			return nil, err
		}
		return &validated{
			Namespace: parsed.Namespace, Name: parsed.Name, Version: parsed.Version, Kind: api.KindOf(&parsed.Spec),
			Digest: parsed.Digest, Warnings: append([]api.Fault{}, parsed.Warnings...),
		}, nil
	}
	local, err := c.openInAnyNamespace(j.Found)
	if err != nil {
		return nil, err
	}
	parsed, err := local.Manifest(cmp.Or(local.Version, firstVersion))
	if err != nil {
		return nil, err
	}
	valid := &validated{
		Name: local.ID.Name, Version: local.Version, Kind: local.Kind,
		Warnings: append([]api.Fault{}, parsed.Warnings...), Findings: scan.Package(local.files, local.ID.Name),
	}
	valid.Held = scan.Severe(valid.Findings)
	if local.ID.Namespace != anyNamespace {
		valid.Namespace = local.ID.Namespace
	}
	if valid.Namespace != "" && valid.Version != "" {
		document := local.document()
		valid.Document, valid.Digest = string(document), bundle.Digest(document)
	}
	return valid, nil
}
