package cli

import (
	"cmp"
	"context"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/cli/locate"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/skillfile"
)

// packageFlags say what a package's own files may leave out.
type packageFlags struct {
	Namespace string `env:"-" group:"Packages" placeholder:"NS" help:"The packages' namespace. A manifest names its own."`
	Name      string `env:"-" group:"Packages" help:"Overrides the name of one package."`
	AsVersion string `env:"-" group:"Packages" placeholder:"VERSION" help:"Overrides the packages' versions."`
}

// localPackage is a package that has passed the checks that need no hub.
type localPackage struct {
	*skillfile.Skill
	files *bundle.Bundle
}

func (f packageFlags) open(found locate.Found) (*localPackage, error) {
	files, err := found.Open()
	if err != nil {
		return nil, err
	}
	return f.read(files)
}

func (f packageFlags) read(files *bundle.Bundle) (*localPackage, error) {
	read, err := skillfile.Read(files, skillfile.Options{Namespace: f.Namespace, Name: f.Name, Version: f.AsVersion})
	return &localPackage{read, files}, err
}

func (p *localPackage) document() []byte { return bundle.Document(p.ID, p.Version, p.files.Listing()) }

// firstVersion is what the hub gives a new package that names none.
const firstVersion = "0.1.0"

// settle learns what a signature must cover and the hub decides: how the skill is
// spelled there and, if the package names none, its version.
func (p *localPackage) settle(ctx context.Context, hub *client.Client, archive []byte, options api.PublishOptions) error {
	options.DryRun = true
	planned, err := hub.Publish(ctx, archive, options)
	switch {
	case api.CodeOf(err) == api.CodeSignatureInvalid:
		return p.deduce(ctx, hub)
	case err == nil:
		p.ID, p.Version = skill.ID{Namespace: planned.Namespace, Name: planned.Name}, planned.Version
	}
	return err
}

// deduce is for a namespace that requires signatures, and so refuses an unsigned dry run.
func (p *localPackage) deduce(ctx context.Context, hub *client.Client) error {
	if namespace, err := hub.Namespace(ctx, p.ID.Namespace); err == nil {
		p.ID.Namespace = namespace.Name
	}
	versions, err := client.Collect(hub.Versions(ctx, p.ID.Namespace, p.ID.Name))
	if err != nil && api.CodeOf(err) != api.CodeNotFound {
		return err
	}
	var newest *semver.Version
	for _, version := range versions {
		if number, err := skill.ParseVersion(version.Version); err == nil && (newest == nil || number.GreaterThan(newest)) {
			newest = number
		}
	}
	same, next, files := "", firstVersion, p.files.Listing()
	for _, version := range versions {
		p.ID.Name, next = version.Name, newest.IncPatch().String()
		if (version.Current || version.Version == newest.String()) && version.Digest == bundle.Digest(bundle.Document(p.ID, version.Version, files)) {
			same = version.Version
		}
	}
	p.Version = cmp.Or(p.Version, same, next)
	return nil
}
