package cli

import (
	"context"

	"skillshub/api"
	"skillshub/internal/manifest"
)

type validateCommand struct {
	Files []string `arg:"" name:"file" help:"Manifests in JSON or YAML; - is stdin."`
	formatFlags
}

// validated is the part of api.Published that is known without a hub.
type validated struct {
	Namespace string      `json:"namespace"`
	Name      string      `json:"name"`
	Version   string      `json:"version"`
	Digest    string      `json:"digest"`
	Warnings  []api.Fault `json:"warnings"`
}

func (c *validateCommand) Run(ctx context.Context, out *Output) error {
	return eachFile(ctx, out, c.Files, validate, func(file string, valid *validated) {
		out.line("%s: %s/%s@%s is valid", file, valid.Namespace, valid.Name, valid.Version)
		out.warn(valid.Warnings)
	})
}

func validate(content []byte) (*validated, error) {
	parsed, err := manifest.Parse(content)
	if err != nil {
		return nil, err
	}
	return &validated{
		Namespace: parsed.Namespace,
		Name:      parsed.Name,
		Version:   parsed.Version,
		Digest:    parsed.Digest,
		Warnings:  append([]api.Fault{}, parsed.Warnings...),
	}, nil
}
