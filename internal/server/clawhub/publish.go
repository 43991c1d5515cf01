package clawhub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
)

// submission is the metadata of a publish, in either request format.
type submission struct {
	Slug        string   `json:"slug"`
	OwnerHandle string   `json:"ownerHandle"`
	Version     string   `json:"version"`
	Tags        []string `json:"tags"`
	Files       []struct {
		Path      string `json:"path"`
		StorageID string `json:"storageId"`
	} `json:"files"`
}

// whoami returns the handle that the client publishes under by default. Without one, the client asks for
// --owner.
func (c *call) whoami() (any, error) {
	user := object{"handle": nil, "displayName": printable(c.Caller.Name)}
	if handle := defaultNamespace(c.Caller.Namespaces); handle != "" {
		user["handle"] = handle
	}
	return object{"user": user}, c.Caller.Require(api.ScopeRead)
}

// defaultNamespace returns the token's namespace that contains all its others, or "". Choosing among
// unrelated namespaces could publish a private skill in a public one.
func defaultNamespace(patterns access.Patterns) string {
	for _, pattern := range patterns {
		root := strings.TrimSuffix(pattern, ".*")
		if pattern != access.Everywhere && (access.Patterns{root + ".*"}).Cover(patterns...) {
			return root
		}
	}
	return ""
}

func (c *call) publish() (any, error) {
	if err := c.Caller.Require(api.ScopePublish); err != nil {
		return nil, err
	}
	read := c.readStaged
	if strings.HasPrefix(c.Header.Get("Content-Type"), "multipart/") {
		read = c.readMultipart
	}
	sub, files, err := read()
	if err != nil {
		return nil, err
	}
	id := skill.ID{Namespace: cmp.Or(sub.OwnerHandle, defaultNamespace(c.Caller.Namespaces)), Name: sub.Slug}
	if id.Namespace == "" {
		return nil, api.Problemf(api.CodeMalformed,
			"the token %q covers %q, so the namespace must be named: "+
				"pass --owner NAMESPACE or, if your clawhub has no such flag, log in with a token for one namespace",
			c.Caller.Name, []string(c.Caller.Namespaces))
	}
	packed, err := bundle.New(sub.Slug, files)
	if err != nil {
		return nil, err
	}
	published, err := c.Registry.PublishPackage(c.Context(), c.Caller, packed, api.PublishOptions{
		Namespace: id.Namespace, Name: id.Name, Version: sub.Version, Promote: slices.Contains(sub.Tags, "latest"),
	})
	if api.CodeOf(err) == api.CodeVersionExists {
		err = cmp.Or(c.suggestVersion(id, sub.Version), err)
	}
	if err != nil {
		return nil, err
	}
	return c.publishReply(published), nil
}

// suggestVersion names a free version. The client increments the current version, so it can collide with
// one that is held or yanked.
func (c *call) suggestVersion(id skill.ID, taken string) error {
	entry := c.Catalog.Visible(c.Caller, id)
	if entry == nil || len(entry.Releases) == 0 {
		return nil
	}
	return api.Problemf(api.CodeVersionExists, "%s@%s already exists with other content, and a version never changes: pass --version %s",
		entry.ID, taken, entry.Releases[len(entry.Releases)-1].Version.IncPatch())
}

// publishReply puts its notes in versionId, the only field that clients print.
func (c *call) publishReply(published api.Published) object {
	id := published.Namespace + "/" + published.Name
	status, notes := "published", []string{id + "@" + published.Version}
	if published.Held {
		status, notes = "pending", append(notes, "held until an admin releases it")
	}
	for _, finding := range published.Findings {
		if finding.Severity == api.SeveritySevere {
			notes = append(notes, fmt.Sprintf("%s at %s:%d", finding.Rule, finding.File, finding.Line))
		}
	}
	if !published.Held && !published.Current {
		notes = append(notes, "not the current version"+c.whyNotCurrent(published))
	}
	return object{"ok": true, "skillId": id, "versionId": printable(strings.Join(notes, "; ")), "publicationStatus": status}
}

// whyNotCurrent explains a publish that the tag "latest" cannot make current.
func (c *call) whyNotCurrent(published api.Published) string {
	entry := c.Catalog.Visible(c.Caller, skill.ID{Namespace: published.Namespace, Name: published.Name})
	version, err := skill.ParseVersion(published.Version)
	switch {
	case err != nil || entry == nil || entry.Current == nil:
	case version.LessThan(entry.Current.Version):
		return fmt.Sprintf(": latest stays %s, which is higher", entry.Current.Version)
	case version.Prerelease() != "" && entry.Current.Version.Prerelease() == "":
		return fmt.Sprintf(": latest stays %s, since a pre-release never replaces a stable version", entry.Current.Version)
	}
	return ""
}
