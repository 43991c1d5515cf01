//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubproc"
)

var allExamples = flag.Bool("prism.all", false, "check every document of @readme/oas-examples with Prism")

// unjudged holds parts of the verdicts on operations for which no call can satisfy Prism.
var unjudged = []string{
	"Prism crashed",                     // on an object in a path, a header or a delimited style
	"IncompatibleAllOf",                 // no value fits the schema
	"/potentially-undefined-formData",   // every value fits several branches of a oneOf
	"required property 'authorization'", // OpenAPI says to ignore a parameter of this name
}

func TestE2EPrismAcceptsCallsToImportedOperations(t *testing.T) {
	t.Parallel()
	patterns := []string{"2.0/json/petstore.json", "3.0/json/form-data.json", "3.0/json/parameters-cookies.json", "3.1/json/train-travel.json"}
	if *allExamples {
		patterns = []string{"*/json/*.json", "*/json/*/*.json"}
	}
	hub := hubproc.Start(t, hubproc.Options{})
	shell := NewShell(t, hub)
	shell.Env = append(shell.Env, "SKILLSHUB_TOKEN="+hub.AdminToken)
	script, err := filepath.Abs("testdata/prism.mjs")
	require.NoError(t, err)
	args := []string{script, clientsFolder()}
	for _, pattern := range patterns {
		documents, err := filepath.Glob(filepath.Join(clientsFolder(), "node_modules/@readme/oas-examples", pattern))
		require.NoError(t, err)
		require.NotEmpty(t, documents, "make e2e installs %s", pattern)
		args = append(args, documents...)
	}

	accepted := 0
	for line := range strings.Lines(shell.Run("node", args...)) {
		var verdict struct {
			Trouble string
			Whole   bool
		}
		require.NoError(t, json.Unmarshal([]byte(line), &verdict))
		if verdict.Trouble == "" {
			accepted++
			assert.True(t, verdict.Whole || *allExamples, "only a call that left out params was accepted: %s", line)
			continue
		}
		known := slices.ContainsFunc(unjudged, func(reason string) bool { return strings.Contains(line, reason) })
		assert.True(t, known && *allExamples, line)
	}
	assert.Positive(t, accepted)
	t.Logf("Prism accepted a call to %d operations", accepted)
}
