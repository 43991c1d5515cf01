package schema

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The scripts in testdata wrote these files with the real libraries, which also judged the samples.
func TestSchemasFromZodAndPydantic(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"testdata/zod.jsonl", "testdata/pydantic.jsonl"} {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NotEmpty(t, content)
		for line := range bytes.Lines(content) {
			var c struct {
				Name           string
				Schema         json.RawMessage
				Valid, Invalid []json.RawMessage
			}
			require.NoError(t, json.Unmarshal(line, &c))
			t.Run(c.Name, func(t *testing.T) {
				for _, compiled := range []*Schema{mustCompile(t, string(c.Schema)), mustCompile(t, upgraded(t, string(c.Schema)))} {
					for _, value := range c.Valid {
						assert.Empty(t, compiled.Validate([]byte(`{"a":`+string(value)+`}`), ""))
					}
					for _, value := range c.Invalid {
						assert.NotEmpty(t, compiled.Validate([]byte(`{"a":`+string(value)+`}`), ""), "%s", value)
					}
				}
			})
		}
	}
}
