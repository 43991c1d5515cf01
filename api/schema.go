package api

import _ "embed" // for the schema below

// ManifestSchema is the JSON Schema of a manifest. The hub checks every publish
// against it, and editors can use it for completion.
//
//go:embed manifest.schema.json
var ManifestSchema []byte
