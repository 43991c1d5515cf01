package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/format/manifest"
)

func withOutput(output string) *api.Spec {
	return &api.Spec{Version: "1.0.0", InputSchema: raw(`{}`), OutputSchema: raw(output)}
}

func TestCompare(t *testing.T) {
	t.Parallel()
	kind := withOutput(`{"required":["kind"],"properties":{"kind":{"type":"string"}}}`)
	renamed := withOutput(`{"required":["type"],"properties":{"type":{"type":"string"}}}`)
	demanding := withOutput("")
	demanding.InputSchema = raw(`{"required":["a"],"properties":{"a":{}}}`)

	breaking, _ := manifest.Compare(kind, renamed)
	assert.Contains(t, places(breaking), "/skill/output_schema/properties/kind")
	breaking, _ = manifest.Compare(kind, withOutput(""))
	assert.Equal(t, []string{"/skill/output_schema"}, places(breaking))
	breaking, _ = manifest.Compare(withOutput(""), kind)
	assert.Empty(t, breaking)
	breaking, _ = manifest.Compare(withOutput(""), demanding)
	assert.Contains(t, places(breaking), "/skill/input_schema/properties/a")
}

func TestDroppedWithoutNotice(t *testing.T) {
	t.Parallel()
	silent := withOutput(`{"properties":{"a":{"properties":{"b":{}}},"kept":{}}}`)
	marked := withOutput(`{"properties":{"a":{"deprecated":true,"properties":{"b":{}}},"kept":{}}}`)
	newer := withOutput(`{"properties":{"kept":{}}}`)
	for _, earlier := range [][]*api.Spec{{silent}, {marked}, {marked, silent}} {
		assert.Equal(t, []string{"/skill/output_schema/properties/a"}, places(manifest.DroppedWithoutNotice(newer, earlier)))
	}
	assert.Empty(t, manifest.DroppedWithoutNotice(newer, []*api.Spec{marked, marked}))
	assert.Empty(t, manifest.DroppedWithoutNotice(newer, nil))
}
