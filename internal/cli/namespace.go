package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"skillshub/api"
	"skillshub/api/client"
)

type namespaceCommands struct {
	Set    namespaceSetCommand    `cmd:"" help:"Create a namespace, or change its settings."`
	List   namespaceListCommand   `cmd:"" help:"List namespaces."`
	Show   namespaceShowCommand   `cmd:"" help:"Print a namespace's settings."`
	Quota  namespaceQuotaCommand  `cmd:"" help:"Show a namespace's storage, or set its quota."`
	Secret namespaceSecretCommand `cmd:"" help:"Print or replace the secret that signs a namespace's calls."`
}

type namedNamespace struct {
	Namespace identifier `arg:"" help:"The namespace."`
	hubFlags
}

type namespaceSetCommand struct {
	namedNamespace
	Description      *string         `env:"-" placeholder:"TEXT" help:"What it is for. Empty clears it."`
	Contact          *string         `env:"-" placeholder:"TEXT" help:"How to reach its owner. Empty clears it."`
	Visibility       *api.Visibility `env:"-" enum:"public,private" placeholder:"public|private" help:"Who may see it."`
	BaseURL          *string         `env:"-" placeholder:"URL" help:"Serves the skills that name no endpoint. Empty clears it."`
	NotifyURL        *string         `env:"-" placeholder:"URL" help:"Receives notices of its skills' states. Empty clears it."`
	Trusts           *string         `env:"-" placeholder:"PATTERN,..." help:"Namespaces whose skills count as its own. Empty clears them."`
	RequireSignature *bool           `env:"-" negatable:"" help:"Refuse unsigned skills and plugins."`
}

func (c *namespaceSetCommand) Run(ctx context.Context, out *Output) error {
	change := api.NamespaceChange{
		Description: c.Description, Contact: c.Contact,
		Visibility: c.Visibility, BaseURL: c.BaseURL, NotifyURL: c.NotifyURL, RequireSignature: c.RequireSignature,
	}
	if c.Trusts != nil {
		change.Trusts = new(append([]string{}, api.SplitList(*c.Trusts)...))
	}
	namespace, err := c.connect(out).SetNamespace(ctx, string(c.Namespace), change)
	return out.finish(namespace, err, func() { out.namespace(namespace) })
}

type namespaceShowCommand struct{ namedNamespace }

func (c *namespaceShowCommand) Run(ctx context.Context, out *Output) error {
	namespace, err := c.connect(out).Namespace(ctx, string(c.Namespace))
	return out.finish(namespace, err, func() { out.namespace(namespace) })
}

func (o *Output) namespace(namespace *api.Namespace) {
	o.details([][2]string{
		{"Namespace", namespace.Name}, {"Description", namespace.Description}, {"Contact", namespace.Contact},
		{"Visibility", string(namespace.Visibility)}, {"Signatures", signatureRule(namespace)},
		{"Base URL", namespace.BaseURL}, {"Notify URL", namespace.NotifyURL}, {"Trusts", commaList(namespace.Trusts)},
	})
}

func signatureRule(namespace *api.Namespace) string {
	if namespace.RequireSignature {
		return "required"
	}
	return "optional"
}

type namespaceListCommand struct{ hubFlags }

func (c *namespaceListCommand) Run(ctx context.Context, out *Output) error {
	namespaces, err := client.Collect(c.connect(out).Namespaces(ctx))
	return out.finish(namespaces, err, func() {
		rows := [][]string{{"NAMESPACE", "VISIBILITY", "SIGNATURES", "CONTACT", "DESCRIPTION"}}
		for _, one := range namespaces {
			rows = append(rows, []string{
				one.Name, string(one.Visibility), signatureRule(&one), cmp.Or(one.Contact, "-"), shorten(one.Description, descriptionColumns),
			})
		}
		out.tableOr(rows, "There is no namespace that you may see.")
	})
}

type namespaceQuotaCommand struct {
	namedNamespace
	Set *byteSize `env:"-" placeholder:"SIZE" help:"The new quota, such as 5GiB. It needs an admin of the whole hub."`
}

func (c *namespaceQuotaCommand) Run(ctx context.Context, out *Output) (err error) {
	hub, name := c.connect(out), string(c.Namespace)
	var storage *api.Storage
	if c.Set != nil {
		storage, err = hub.SetStorageQuota(ctx, name, int64(*c.Set))
	} else {
		storage, err = hub.Storage(ctx, name)
	}
	return out.finish(storage, err, func() {
		out.line("%s holds %s of its %s.", name, byteSize(storage.UsedBytes), byteSize(storage.QuotaBytes))
	})
}

type namespaceSecretCommand struct {
	namedNamespace
	Rotate bool `env:"-" help:"Replace it at once. Skills that check the old one will refuse calls."`
	confirmFlags
}

func (c *namespaceSecretCommand) Run(ctx context.Context, out *Output) error {
	hub, name := c.connect(out), string(c.Namespace)
	get := hub.SigningSecret
	if c.Rotate {
		if err := c.confirm(ctx, out, "replace the signing secret of "+name); err != nil {
			return err
		}
		get = hub.RotateSigningSecret
	}
	secret, err := get(ctx, name)
	return out.finish(secret, err, func() { out.line("%s", secret.Secret) })
}

// byteSize is a number of bytes, written with a unit if wanted.
type byteSize int64

var sizeSyntax = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?(?:([KMGT])(I?))?B?$`)

func (b *byteSize) UnmarshalText(text []byte) error {
	match := sizeSyntax.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(string(text))))
	if match == nil {
		return fmt.Errorf("%q is not a size: write a number of bytes, or one such as 500MB or 5GiB", text)
	}
	size, err := strconv.ParseFloat(match[1], 64)
	step := 1000.0
	if match[3] != "" {
		step = 1024
	}
	if match[2] != "" {
		size *= math.Pow(step, float64(1+strings.Index("KMGT", match[2])))
	}
	if err != nil || size > 1<<53 {
		return fmt.Errorf("%q is too large a size", text)
	}
	*b = byteSize(math.Round(size))
	return nil
}

func (b byteSize) String() string {
	size, unit := float64(b), ""
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	if unit == "" {
		return fmt.Sprintf("%d bytes", int64(b))
	}
	return fmt.Sprintf("%.1f %s", size, unit)
}
