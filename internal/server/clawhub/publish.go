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

// submission is what either format of publish says about its files.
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

// whoami gives the handle under which the client publishes unless told otherwise.
// Given none, it asks its user for --owner.
func (c *call) whoami() (any, error) {
	user := object{"handle": nil, "displayName": printable(c.Caller.Name)}
	if handle := home(c.Caller.Namespaces); handle != "" {
		user["handle"] = handle
	}
	return object{"user": user}, c.Caller.Require(api.ScopeRead)
}

// home returns the namespace that a token names above all its others, or "". To
// pick among equals could put a private skill in a public place.
func home(patterns access.Patterns) string {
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
	id := skill.ID{Namespace: cmp.Or(sub.OwnerHandle, home(c.Caller.Namespaces)), Name: sub.Slug}
	if id.Namespace == "" {
		return nil, api.Problemf(api.CodeMalformed,
			"the token %q covers %q, so the namespace must be named: pass --owner NAMESPACE or, if your clawhub has no such flag, log in with a token for one namespace",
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
	return receipt(published), nil
}

// suggestVersion is for a client that counts on from the current version, and so
// runs into one that is held or yanked.
func (c *call) suggestVersion(id skill.ID, taken string) error {
	entry := c.Catalog.Visible(c.Caller, id)
	if entry == nil || len(entry.Releases) == 0 {
		return nil
	}
	return api.Problemf(api.CodeVersionExists, "%s@%s already exists with other content, and a version never changes: pass --version %s",
		entry.ID, taken, entry.Releases[len(entry.Releases)-1].Version.IncPatch())
}

// receipt puts its remarks in versionId, the one text of the reply that clients print.
func receipt(published api.Published) object {
	id := published.Namespace + "/" + published.Name
	status, remarks := "published", []string{id + "@" + published.Version}
	if published.Held {
		status, remarks = "pending", append(remarks, "held until an admin releases it")
	}
	for _, finding := range published.Findings {
		if finding.Severity == api.SeveritySevere {
			remarks = append(remarks, fmt.Sprintf("%s at %s:%d", finding.Rule, finding.File, finding.Line))
		}
	}
	if !published.Held && !published.Current {
		remarks = append(remarks, "not the current version")
	}
	return object{"ok": true, "skillId": id, "versionId": printable(strings.Join(remarks, "; ")), "publicationStatus": status}
}
