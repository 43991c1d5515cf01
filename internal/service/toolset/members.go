package toolset

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/tooldef"
	"skillshub/internal/service/catalog"
)

const (
	// maxMembers is how many members one reply holds.
	maxMembers        = 1000
	cachedDefinitions = 8192
)

// ToolQuery asks for one page of a toolset's definitions.
type ToolQuery struct {
	page.Request
	// Format is one of tooldef.Formats. The default is MCP's.
	Format string
	// Served is set by the MCP server, whose clients refuse a result that does not fit the output schema.
	Served bool
}

// Tools returns the definition of each member that can be called now. It needs the database only for the first
// sight of a version that is not the current one.
func (s *Service) Tools(ctx context.Context, caller access.Caller, id skill.ID, query ToolQuery) (api.ToolList, error) {
	set, err := s.Catalog.FindToolset(caller, id)
	if err != nil {
		return api.ToolList{}, err
	}
	if err := api.Refuse(api.CodeMalformed, catalog.OneOf("format", query.Format, tooldef.Formats...)...); err != nil {
		return api.ToolList{}, err
	}
	window, err := query.Open("tools")
	if err != nil {
		return api.ToolList{}, err
	}
	if query.Limit == nil {
		window.Limit = maxMembers
	}

	caller = caller.Within(set)
	entries := s.entries(caller, set, window.After, window.Limit+1, func(entry *catalog.Entry) bool {
		return entry.Kind.Traits().Callable && s.offer(caller, entry).problem == ""
	})
	listed := page.Fill(window, func(yield func(string, *catalog.Entry) bool) {
		for _, entry := range entries {
			if !yield(entry.Key(), entry) {
				return
			}
		}
	})
	list := api.ToolList{Tools: make([]json.RawMessage, len(listed.Items)), NextCursor: listed.NextCursor}
	for i, entry := range listed.Items {
		if list.Tools[i], err = s.define(ctx, entry, s.offer(caller, entry).release, query); err != nil {
			return api.ToolList{}, err
		}
	}
	return list, nil
}

// entries returns the first of a set's skills that sort after a key and are wanted. It reads only the set's own namespaces.
func (s *Service) entries(
	caller access.Caller, set *access.Toolset, after string, limit int, wanted func(*catalog.Entry) bool,
) (entries []*catalog.Entry) {
	listed := func(entry *catalog.Entry) bool {
		return entry.Key() > after && entry.VisibleTo(caller) && wanted(entry)
	}
	for _, member := range set.Named {
		if entry := s.Catalog.Entry(member.ID); entry != nil && listed(entry) {
			entries = append(entries, entry)
		}
	}
	for _, pattern := range set.Patterns {
		exact, below := access.Expand(pattern)
		prefixes := []string{exact + "/", below}
		if pattern == access.Everywhere {
			prefixes = []string{""}
		} else if below == "" {
			prefixes = prefixes[:1]
		}
		for _, prefix := range prefixes {
			entries = append(entries, s.Catalog.Scan(prefix, after, limit, listed)...)
		}
	}
	slices.SortFunc(entries, func(a, b *catalog.Entry) int { return strings.Compare(a.Key(), b.Key()) })
	entries = slices.CompactFunc(entries, func(a, b *catalog.Entry) bool { return a.Row == b.Row })
	return entries[:min(len(entries), limit)]
}

// offer is the release that a set gives of one member, or why it gives none.
type offer struct {
	release *skill.Release
	problem string
}

// offer may run under the catalog's lock, so it reads only the entry.
func (s *Service) offer(caller access.Caller, entry *catalog.Entry) offer {
	release, traits := entry.SelectFor(caller, skill.Range{}), entry.Kind.Traits()
	switch _, unavailable := s.Transports.For(entry.Kind); {
	case entry.State == api.StateRetired:
		return offer{problem: strings.TrimSuffix("it is retired: "+entry.Reason, ": ")}
	case release == nil:
		return offer{problem: "no version in the set's range is on offer: " + entry.VersionHint()}
	case traits.Imported && entry.Current != nil && release.Version.Major() < entry.Current.Version.Major():
		return offer{problem: "its upstream has changed, and only " + entry.Current.Version.String() + " can be called: widen the set's range"}
	case traits.Callable && unavailable != nil:
		return offer{problem: detailOf(unavailable.Problem(entry.ID))}
	}
	return offer{release: release}
}

type definitionKey struct {
	digest, format string
	served, edited bool
}

func (s *Service) define(ctx context.Context, entry *catalog.Entry, release *skill.Release, query ToolQuery) ([]byte, error) {
	key := definitionKey{release.Digest, cmp.Or(query.Format, api.FormatMCP), query.Served, len(s.Catalog.Hooks().After.Changes) > 0}
	if encoded, found := s.definitions.Get(key); found {
		return encoded, nil
	}
	spec, err := s.Catalog.Spec(ctx, entry, release)
	if err != nil {
		return nil, err
	}
	tool := tooldef.Define(key.format, entry.ID, spec)
	// The hub holds a skill to its output schema, but not an imported tool, a fallback, or a result that a hook has edited.
	if key.served && (entry.Kind.Traits().Imported || len(spec.Fallback) > 0 || key.edited) {
		tooldef.LoosenOutput(tool)
	} else if key.served {
		tooldef.DropDisputedRules(tool)
	}
	encoded, err := json.Marshal(tool)
	if err == nil {
		s.definitions.Add(key, encoded)
	}
	return encoded, err
}

// describeFully adds the members. Only the set's owner is told of one that has died, and of a successor, which may be outside the set.
func (s *Service) describeFully(ctx context.Context, caller access.Caller, set *access.Toolset) (api.Toolset, error) {
	described := s.describe(caller, set)
	described.Members = []api.ToolsetMember{}
	agent, owns := caller.Within(set), caller.Can(api.ScopePublish, set.Namespace)
	for _, entry := range s.entries(agent, set, "", maxMembers, func(entry *catalog.Entry) bool {
		if !owns {
			return s.offer(agent, entry).problem == ""
		}
		_, named := set.Named[entry.Key()]
		return named || entry.State != api.StateRetired
	}) {
		offered := s.offer(agent, entry)
		member := api.ToolsetMember{Skill: entry.String(), Kind: entry.Kind, Description: entry.Description, Problem: offered.problem}
		member.Deprecated, _ = entry.Deprecation()
		if successor := s.Catalog.LiveSuccessor(caller, entry); successor != "" && member.Problem != "" {
			member.Problem += " (its successor is " + successor + ")"
		}
		if offered.release != nil {
			member.Version = offered.release.Version.String()
		}
		if offered.release != nil && entry.Kind.Traits().Callable {
			definition, err := s.define(ctx, entry, offered.release, ToolQuery{Format: api.FormatAnthropic})
			if err != nil {
				return api.Toolset{}, err
			}
			member.ToolName = tooldef.Name(entry.ID)
			described.Tokens += tooldef.EstimateTokens(definition)
		}
		described.Members = append(described.Members, member)
	}
	return described, nil
}
