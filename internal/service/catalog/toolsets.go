package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/tooldef"
)

// Toolset returns a toolset whoever may see it, or nil.
func (c *Catalog) Toolset(id skill.ID) *access.Toolset {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.toolsets[id.Key()]
}

// Toolsets returns every toolset, whoever may see it.
func (c *Catalog) Toolsets() []*access.Toolset {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Values(s.toolsets))
}

// SeesToolset reports whether the caller may know that a toolset exists. A confined caller knows only of its own.
func (c *Catalog) SeesToolset(caller access.Caller, set *access.Toolset) bool {
	if len(caller.Toolsets) > 0 {
		return caller.Toolsets[0].Key() == set.Key()
	}
	namespace := c.Namespace(set.Namespace)
	return namespace != nil && caller.Sees(namespace)
}

// FindToolset returns a toolset that the caller may see. A hidden one and a missing one give the same error.
func (c *Catalog) FindToolset(caller access.Caller, id skill.ID) (*access.Toolset, error) {
	if set := c.Toolset(id); set != nil && c.SeesToolset(caller, set) {
		return set, nil
	}
	return nil, api.Problemf(api.CodeNotFound, "there is no toolset %.140q for this caller: check its name, and the token", id.String())
}

// FindTool returns the skill that a tool name stands for, if the caller may see it.
func (c *Catalog) FindTool(caller access.Caller, name string) (*Entry, error) {
	s := c.snapshot.Load()
	for _, spelling := range tooldef.Spellings(name) {
		// Of two skills with one hash, the older keeps the name.
		var oldest *Entry
		for _, entry := range s.members(s.hashedTools, spelling) {
			if oldest == nil || entry.Row < oldest.Row {
				oldest = entry
			}
		}
		if id, plain := tooldef.ParseName(spelling); plain {
			oldest = s.entry(id.Key())
		}
		if oldest != nil && oldest.VisibleTo(caller) {
			return oldest, nil
		}
	}
	return nil, api.Problemf(api.CodeNotFound, "there is no tool %.140q: use a name from a toolset, or from a search with a format", name)
}

// ExpandToolName turns TOOL[@RANGE] into NAMESPACE/NAME[@RANGE]. Any other text is returned as it is.
func (c *Catalog) ExpandToolName(caller access.Caller, text string) string {
	if name, _, _ := strings.Cut(text, "@"); name != "" && !strings.Contains(name, "/") {
		if entry, err := c.FindTool(caller, name); err == nil {
			return entry.String() + text[len(name):]
		}
	}
	return text
}

func (f *Follower) readToolsets(ctx context.Context, s *snapshot, keys []string) error {
	sets, err := f.store.Feed.Toolsets(ctx, keys)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range keys {
		delete(s.toolsets, key)
	}
	for _, set := range sets {
		s.toolsets[set.Key()] = set
	}
	return nil
}

// ToolsetOwner is OwnerOf for the toolset that a caller is confined to.
func (c *Catalog) ToolsetOwner(caller access.Caller) string {
	if namespace := c.Namespace(caller.Toolsets[0].Namespace); namespace != nil && caller.BeyondToolsets().Sees(namespace) {
		return OwnerOf(namespace)
	}
	return OwnerOf(&api.Namespace{})
}
