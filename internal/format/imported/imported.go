// Package imported turns the tools that a source lists into manifests: it picks
// and names them, fits their schemas to the hub's limits, and compares their versions.
package imported

import (
	"regexp"
	"slices"
	"strings"

	"skillshub/api"
)

// MaxTools is the most that one listing may hold.
const MaxTools = 10_000

// Listing is what a source offers.
type Listing struct {
	Tools []Tool
	// Incomplete says why some tools may be missing. It is empty for a whole listing.
	Incomplete string
}

// Tool is one MCP tool or OpenAPI operation.
type Tool struct {
	api.Upstream
	// Labels are the other names that patterns match, such as "tag:pets" and "method:GET".
	Labels []string
	// Endpoint is the MCP server's URL, or the operation's base URL.
	Endpoint string
	// Spec holds what the source says: Title, Description, Tags, Category, Idempotent and the schemas.
	// They may be over a manifest's limits.
	Spec api.Spec
	// Unusable says why the tool must be skipped, if it must.
	Unusable string
	Warnings []string
}

// Selector returns a test of whether a source's patterns pick a tool. With no include patterns, all are included.
func Selector(include, exclude []string) func(*Tool) bool {
	included, excluded := matcher(include), matcher(exclude)
	return func(tool *Tool) bool { return (len(include) == 0 || included(tool)) && !excluded(tool) }
}

// AliasSelector is Selector for something that has several names, any of which a pattern may match.
func AliasSelector(include, exclude []string) func(aliases []string) bool {
	included, excluded := matcher(include), matcher(exclude)
	return func(aliases []string) bool {
		matches := func(match func(*Tool) bool) bool {
			return slices.ContainsFunc(aliases, func(alias string) bool { return match(&Tool{Upstream: api.Upstream{Name: alias}}) })
		}
		return (len(include) == 0 || matches(included)) && !matches(excluded)
	}
}

// matcher does not use path.Match, whose * stops at the slashes in names such as "repos/get".
func matcher(patterns []string) func(*Tool) bool {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	var forNames, forLabels []*regexp.Regexp
	for _, pattern := range patterns {
		whole := "^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$"
		if strings.HasPrefix(pattern, "tag:") || strings.HasPrefix(pattern, "method:") {
			forLabels = append(forLabels, regexp.MustCompile("(?si)"+whole))
		} else {
			forNames = append(forNames, regexp.MustCompile("(?s)"+whole))
		}
	}
	matches := func(patterns []*regexp.Regexp, texts ...string) bool {
		return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return slices.ContainsFunc(texts, pattern.MatchString) })
	}
	return func(tool *Tool) bool { return matches(forNames, tool.Name) || matches(forLabels, tool.Labels...) }
}
