package hub

import (
	"context"
	"errors"
	"fmt"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/etag"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/server/demo"
)

// PublishDemo publishes the example skills and imports the example sources, which are served at base, and saves
// a toolset of them. Those from an earlier run are moved to base, since its port changes.
func (h *Hub) PublishDemo(ctx context.Context, base string) error {
	var failures []error
	for _, source := range demo.Manifests() {
		if err := h.publishExample(ctx, source, base); err != nil {
			failures = append(failures, fmt.Errorf("publish an example skill: %w", err))
		}
	}
	for _, source := range demo.Sources(base) {
		id := skill.ID{Namespace: source.Namespace, Name: source.Name}
		if _, err := h.API.Sources.Put(ctx, access.System("demo"), id, source.SourceSettings, false); err != nil {
			failures = append(failures, fmt.Errorf("import the example source %s: %w", id, err))
		}
	}
	if err := h.saveExampleToolset(ctx); err != nil {
		failures = append(failures, fmt.Errorf("save the example toolset: %w", err))
	}
	return errors.Join(failures...)
}

// saveExampleToolset leaves alone the set from an earlier run, which its user may have changed.
func (h *Hub) saveExampleToolset(ctx context.Context) error {
	set := demo.Toolset()
	id := skill.ID{Namespace: set.Namespace, Name: set.Name}
	if h.API.Catalog.Toolset(id) != nil {
		return nil
	}
	_, err := h.API.Toolsets.Put(ctx, access.System("demo"), id, set.ToolsetSettings, etag.Condition{})
	return err
}

func (h *Hub) publishExample(ctx context.Context, source []byte, base string) error {
	publisher := access.System("demo")
	published, err := h.API.Registry.Publish(ctx, publisher, source, api.PublishOptions{Endpoint: base})
	if err != nil {
		return err
	}
	id := skill.ID{Namespace: published.Namespace, Name: published.Name}
	_, release, err := h.API.Catalog.FindRelease(publisher, id, published.Version)
	if err != nil {
		return err
	}
	if endpoint, err := manifest.Endpoint(base, id, published.Version); err != nil || endpoint == release.Endpoint {
		return err
	}
	_, err = h.API.Registry.Move(ctx, publisher, id, published.Version, base, false)
	return err
}
