package client

import (
	"context"
	"encoding/base64"
	"iter"
	"net/http"
	"net/url"
	"strconv"

	"skillshub/api"
)

// SkillFilter narrows a list of skills. An empty field matches everything.
type SkillFilter struct {
	Namespace string
	State     api.State
	Tag       string
	Kind      api.Kind
}

func skillPath(namespace, name string) string {
	return "/v1/skills/" + url.PathEscape(namespace) + "/" + url.PathEscape(name)
}

// Publish submits a manifest in JSON or YAML, or a package as a zip or tar.gz.
// The hub keeps the manifest's exact bytes, or the package's exact files.
func (c *Client) Publish(ctx context.Context, content []byte, options api.PublishOptions) (*api.Published, error) {
	params := query{
		"endpoint":  options.Endpoint,
		"dry_run":   flag(options.DryRun),
		"promote":   flag(options.Promote),
		"smoke":     options.Smoke,
		"namespace": options.Namespace,
		"name":      options.Name,
		"version":   options.Version,
	}
	if options.Canary != 0 {
		params["canary"] = strconv.Itoa(options.Canary)
	}
	answer, err := c.withSignature(options.Signature).send(ctx, http.MethodPost, params.on("/v1/skills"), content)
	if err != nil {
		return nil, err
	}
	return decode[api.Published](answer)
}

// Discover finds the skills that fit a request, best first.
func (c *Client) Discover(ctx context.Context, request api.DiscoverRequest) (*api.Discovery, error) {
	found, err := call[api.Discovery](ctx, c, http.MethodPost, "/v1/skills/discover", request)
	if err == nil {
		c.recent.remember(request.Query, found.Results)
	}
	return found, err
}

// Skills lists skills, without their manifests.
func (c *Client) Skills(ctx context.Context, filter SkillFilter) iter.Seq2[api.Skill, error] {
	return list[api.Skill](ctx, c, "/v1/skills", query{
		"namespace": filter.Namespace,
		"state":     string(filter.State),
		"tag":       filter.Tag,
		"kind":      string(filter.Kind),
	})
}

// Skill gets a skill at its current version. A retired one gives SKILL_RETIRED.
func (c *Client) Skill(ctx context.Context, namespace, name string) (*api.Skill, error) {
	return call[api.Skill](ctx, c, http.MethodGet, skillPath(namespace, name), nil)
}

// SetState deprecates, retires, restores or pins a skill.
func (c *Client) SetState(ctx context.Context, namespace, name string, change api.StateChange) (*api.Skill, error) {
	return call[api.Skill](ctx, c, http.MethodPut, skillPath(namespace, name)+"/state", change)
}

// Retire takes a skill out of discovery. SetState can restore it.
func (c *Client) Retire(ctx context.Context, namespace, name string) (*api.Skill, error) {
	return call[api.Skill](ctx, c, http.MethodDelete, skillPath(namespace, name), nil)
}

// Purge permanently deletes a skill's content. Its version numbers cannot be reused.
func (c *Client) Purge(ctx context.Context, namespace, name string) error {
	return c.remove(ctx, skillPath(namespace, name)+"?purge=true")
}

// Dependents lists the skills that depend on this one, each at its highest
// unyanked version that does.
func (c *Client) Dependents(ctx context.Context, namespace, name string) iter.Seq2[api.Dependent, error] {
	return list[api.Dependent](ctx, c, skillPath(namespace, name)+"/dependents", nil)
}

// withSignature returns a client whose requests carry a signature file, if there is one.
func (c *Client) withSignature(file []byte) *Client {
	signed := *c
	signed.header = c.header.Clone()
	WithHeader(api.HeaderSignature, base64.StdEncoding.EncodeToString(file))(&signed)
	return &signed
}
