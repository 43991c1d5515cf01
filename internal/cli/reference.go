package cli

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"skillshub/api/client"
)

var referenceSyntax = regexp.MustCompile(`^([^/@\s]+)/([^/@\s]+)(?:@([^/@]+))?$`)

// reference names a skill or a plugin, and perhaps a version or a range.
type reference struct{ namespace, name, version string }

func (r *reference) UnmarshalText(text []byte) error {
	match := referenceSyntax.FindStringSubmatch(strings.TrimSpace(string(text)))
	if match == nil {
		return fmt.Errorf("%q does not name a skill: write NAMESPACE/NAME or NAMESPACE/NAME@VERSION", text)
	}
	*r = reference{match[1], match[2], match[3]}
	return nil
}

// requireVersion returns an error that begins with reason, if the reference has no version.
func (r *reference) requireVersion(reason string) error {
	if r.version == "" {
		return fmt.Errorf("%s: write NAMESPACE/NAME@VERSION", reason)
	}
	return nil
}

func (r *reference) id() string { return r.namespace + "/" + r.name }

var toolSyntax = regexp.MustCompile(`^([\w-]+__[\w-]+)(?:@([^/@]+))?$`)

// skillReference may also be a tool name, such as finance-currency__get_exchange_rate. Its namespace and name
// are then empty until resolve is called.
type skillReference struct {
	reference
	tool string
}

func (r *skillReference) UnmarshalText(text []byte) error {
	if match := toolSyntax.FindStringSubmatch(strings.TrimSpace(string(text))); match != nil {
		*r = skillReference{reference{version: match[2]}, match[1]}
		return nil
	}
	return r.reference.UnmarshalText(text)
}

func (r *skillReference) given() bool { return *r != skillReference{} }

// resolve asks the hub which skill a tool name stands for, since a long name ends in a hash.
func (r *skillReference) resolve(ctx context.Context, hub *client.Client) error {
	if r.tool == "" {
		return nil
	}
	found, err := hub.Tool(ctx, r.tool)
	if err == nil {
		r.namespace, r.name = found.Namespace, found.Name
	}
	return err
}

func isToolName(text string) bool { return toolSyntax.MatchString(strings.TrimSpace(text)) }

// resolveToolName turns TOOL[@RANGE] into NAMESPACE/NAME[@RANGE]. Other text is returned as it is.
func resolveToolName(ctx context.Context, hub *client.Client, text string) (string, error) {
	var target skillReference
	if !isToolName(text) {
		return text, nil
	}
	if err := target.UnmarshalText([]byte(text)); err != nil {
		return "", err
	}
	err := target.resolve(ctx, hub)
	return strings.TrimSuffix(target.id()+"@"+target.version, "@"), err
}
