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
	"skillshub/internal/format/collection"
	"skillshub/internal/format/skillfile"
)

// packageFlags supply or override the namespace, name and version of a package.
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
const firstVersion = collection.FirstVersion

// resolveIdentity asks the hub, by a dry run, for the parts of the signed document that the hub decides: the spelling of the name and,
// if the package gives none, the version.
func (p *localPackage) resolveIdentity(ctx context.Context, hub *client.Client, archive []byte, options api.PublishOptions) error {
	options.DryRun = true
	planned, err := hub.Publish(ctx, archive, options)
	switch {
	case api.CodeOf(err) == api.CodeSignatureInvalid:
		return p.inferIdentity(ctx, hub)
	case err == nil:
		p.ID, p.Version = skill.ID{Namespace: planned.Namespace, Name: planned.Name}, planned.Version
	}
	return err
}

// inferIdentity works the same out from the published versions. A namespace that requires signatures refuses an unsigned dry run.
func (p *localPackage) inferIdentity(ctx context.Context, hub *client.Client) error {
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
		isLatest := version.Current || version.Version == newest.String()
		if isLatest && version.Digest == bundle.Digest(bundle.Document(p.ID, version.Version, files)) {
			same = version.Version
		}
	}
	p.Version = cmp.Or(p.Version, same, next)
	return nil
}
