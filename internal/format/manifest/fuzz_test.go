package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/manifest"
)

func FuzzManifest(f *testing.F) {
	f.Add([]byte(`{"schema_version": "1.2", "skill": {"namespace": "a", "name": "b", "version": "1.0.0", "description": "Counts words.",
		"dependencies": ["a/c@^1"], "fallback": [{"prompt": "{{params.text}}"}],
		"input_schema": {"type": "object", "required": ["text"], "properties": {"text": {"$ref": "#/$defs/t"}}, "$defs": {"t": {"type": "string", "pattern": "^a+$"}}}}}`))
	f.Add([]byte("schema_version: 1.2\nskill:\n  namespace: &n a\n  name: *n\n  version: 1.0.0\n  description: 汇率\n  input_schema: {type: object}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := manifest.Parse(data)
		if err != nil {
			require.Contains(t, []api.Code{api.CodeTooLarge, api.CodeMalformed, api.CodeInvalidManifest}, api.CodeOf(err), err)
			return
		}
		stored, err := manifest.Load(parsed.JSON)
		require.NoError(t, err, "what was accepted must load again")
		require.Equal(t, []string{parsed.Namespace, parsed.Name, parsed.Version}, []string{stored.Namespace, stored.Name, stored.Version})
	})
}
