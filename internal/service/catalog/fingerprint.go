package catalog

import (
	"crypto/sha256"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/search"
)

// fingerprintOf is equal for skills that are copies of each other: the same kind, manifest and files,
// wherever they are published and served.
func fingerprintOf(stored postgres.Stored, spec api.Spec) search.Fingerprint {
	if stored.Kind.Packaged() {
		spec.Name = "" // the same files may be published under any name
	} else if spec.Description == "" {
		return search.Fingerprint{} // a bare "search" of one service is not the "search" of another
	}
	spec.Name = skill.Fold(spec.Name)
	// These depend on who published or imported it.
	spec.Namespace, spec.Version, spec.Endpoint, spec.TimeoutMS, spec.Idempotent, spec.SelfCheck = "", "", "", 0, false, false

	encoded, err := jsonv2.Marshal(&spec)
	content := jsontext.Value(encoded)
	if err != nil || content.Format(jsontext.ReorderRawObjects(true)) != nil {
		return search.Fingerprint{} // it is then only shown by itself
	}
	upstream := string(jsonyaml.ValueOf(stored.Manifest).Get("upstream"))
	sum := sha256.Sum256(fmt.Appendf(content, "%s %x %s", stored.Kind, stored.FilesHash, upstream))
	return search.Fingerprint(sum[:])
}
