package source

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"skillshub/api"
)

const maxRefusals = 1000

// repeatedRefusals come again for the same content, until the conditions change.
var repeatedRefusals = []api.Code{
	api.CodeInvalidPackage, api.CodeInvalidManifest, api.CodePermissionNotAllowed, api.CodeTooLarge, api.CodeSmokeWouldAct,
}

// refusals is a mirror's cursor: the versions that this hub refused, which are not downloaded again at each sync.
type refusals struct {
	// Conditions describes the quota and the allowlist that they were refused under.
	Conditions string `json:"conditions"`
	// Reasons is keyed by digest.
	Reasons map[string]string `json:"reasons"`
}

func (m *mirror) conditions(ctx context.Context) (string, error) {
	storage, err := m.Registry.Storage(ctx, m.caller, m.id.Namespace)
	return fmt.Sprint(storage, m.Catalog.Permissions()), err
}

// loadRefusals forgets them if the conditions have changed, or the source is being saved again.
func (m *mirror) loadRefusals(ctx context.Context) error {
	conditions, err := m.conditions(ctx)
	if m.saves || json.Unmarshal([]byte(m.cursor), &m.refusals) != nil || m.refusals.Conditions != conditions {
		m.refusals = refusals{Reasons: map[string]string{}}
	}
	return err
}

func (r *refusals) add(digest string, refusal error) {
	if slices.Contains(repeatedRefusals, api.CodeOf(refusal)) && len(r.Reasons) < maxRefusals {
		r.Reasons[digest] = reasonOf(refusal)
	}
}

func (m *mirror) nextCursor(ctx context.Context) (_ string, err error) {
	if len(m.refusals.Reasons) == 0 {
		return "", nil
	}
	if m.refusals.Conditions, err = m.conditions(ctx); err != nil {
		return "", err
	}
	cursor, err := json.Marshal(m.refusals)
	return string(cursor), err
}

// reasonOf keeps a refusal short, since a sync may hold thousands.
func reasonOf(refusal error) string { return fmt.Sprintf("%.500s", refusal) }
