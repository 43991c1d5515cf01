package console

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"skillshub/api"
)

// revisionFrom hashes the facts that a form relies on, for something that has no revision of its own.
func revisionFrom(facts ...any) string {
	encoded, _ := json.Marshal(facts) // the API's types always encode
	sum := sha256.Sum256(encoded)
	return fmt.Sprintf("%x", sum[:8])
}

// checkRevision refuses a form that was shown for another revision. A form that has none is given this one, so that its
// confirmation sends it back.
func (v *visit) checkRevision(subject, revision string) error {
	if v.PostForm.Has("revision") && v.posted("revision") != revision {
		return api.Problemf(api.CodeConflict, "%s has changed since you opened it, so nothing was done: here it is as it is now", subject)
	}
	v.PostForm.Set("revision", revision)
	return nil
}
