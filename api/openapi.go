package api

import _ "embed"

// OpenAPI describes the REST API, as OpenAPI 3.0.3 in YAML.
//
//go:embed openapi.yaml
var OpenAPI []byte
