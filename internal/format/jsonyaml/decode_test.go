package jsonyaml_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

type request struct {
	api.InvokeRequest
	Tags    api.List           `json:"tags"`
	Expires api.Duration       `json:"expires"`
	AsOf    *time.Time         `json:"as_of"`
	Limit   *int               `json:"limit"`
	Trusts  *[]string          `json:"trusts"`
	Calls   []api.ReportedCall `json:"calls"`
}

func TestDecodeHonoursEachType(t *testing.T) {
	t.Parallel()
	var got request
	require.NoError(t, jsonyaml.Decode([]byte(`{"params": {"n": 1.0}, "context": {"id": 12345678901234567890},
		"tags": "a, b", "expires": "2d", "as_of": "2026-01-31T09:00:00Z", "limit": null, "trusts": [], "calls": [{"skill": "a/b"}]}`), &got))
	assert.Equal(t, request{
		InvokeRequest: api.InvokeRequest{Params: []byte(`{"n":1.0}`), Context: map[string]any{"id": json.Number("12345678901234567890")}},
		Tags:          api.List{"a", "b"},
		Expires:       api.Duration(48 * time.Hour),
		AsOf:          new(time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC)),
		Trusts:        &[]string{},
		Calls:         []api.ReportedCall{{Skill: "a/b"}},
	}, got)
}

func TestDecodeListsEveryFault(t *testing.T) {
	t.Parallel()
	err := jsonyaml.Decode([]byte(`{"Limit": 1, "limit": "8", "tags": [1], "expires": "soon", "as_of": "today",
		"context": [], "calls": [{"skil": "a/b", "status": 200}, null]}`), new(request))
	want := map[string]string{
		"/Limit": `did you mean "limit"?`, "/limit": "whole number", "/tags": "a list", "/expires": "not a duration",
		"/as_of": "RFC 3339", "/context": "an object", "/calls/0/skil": `"skill"`, "/calls/0/status": "200", "/calls/1": "an object",
	}
	faults := faultsOf(t, err, api.CodeInvalidRequest)
	require.Len(t, faults, len(want))
	for _, fault := range faults {
		require.Contains(t, want, fault.Pointer)
		assert.Contains(t, fault.Message, want[fault.Pointer])
	}
	faultsOf(t, jsonyaml.Decode([]byte(`null`), new(request)), api.CodeInvalidRequest)
}

func TestNearest(t *testing.T) {
	t.Parallel()
	known := []string{"q", "name", "namespace", "input_schema", "output_schema", "description", "timeout_ms", "tags"}
	for word, want := range map[string]string{
		"inputSchema": "input_schema", "naem": "name", "desc": "description", "timeout": "timeout_ms", "tag": "tags",
		"namespce": "namespace", "Q": "q", "author": "", "x": "", "": "",
	} {
		assert.Equal(t, want, jsonyaml.Nearest(word, known), word)
	}
}

func TestAWholeNumberMayHaveAPointOrAnExponent(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]int{"3000.0": 3000, "3e3": 3000, "1.5E+1": 15, "-0.0": 0, "100e-2": 1, "9007199254740993.0": 9007199254740993} {
		var got request
		require.NoError(t, jsonyaml.Decode([]byte(`{"limit":`+text+`}`), &got), text)
		assert.Equal(t, want, *got.Limit, text)
	}
	for _, text := range []string{"0.5", "3000.0000000000000001", "1e19", "1e999999999", "1e-999999999", `"3.0"`} {
		faults := faultsOf(t, jsonyaml.Decode([]byte(`{"limit":`+text+`}`), new(request)), api.CodeInvalidRequest)
		assert.Contains(t, faults[0].Message, text+" is not valid here: write a whole number")
	}
}
