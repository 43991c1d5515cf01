package api

// Rekey is the outcome of re-encrypting the stored secrets under the hub's first key.
type Rekey struct {
	Reencrypted int `json:"reencrypted"`
	// Unchanged counts the secrets that were under that key already.
	Unchanged int `json:"unchanged"`
	// Unreadable lists the secrets that none of the hub's keys decrypts. They are left as they were.
	Unreadable []StoredSecret `json:"unreadable"`
}

// StoredSecret names a credential or, with no origin, a namespace's signing secret.
type StoredSecret struct {
	Namespace string `json:"namespace"`
	Origin    string `json:"origin,omitempty"`
}

// VectorPrune is the outcome of deleting the vectors of models that are no longer in use.
type VectorPrune struct {
	DryRun bool           `json:"dry_run"`
	Models []ModelVectors `json:"models"`
}

// ModelVectors describes what was stored for one embedding model.
type ModelVectors struct {
	Model   string `json:"model"`
	Vectors int64  `json:"vectors"`
	Bytes   int64  `json:"bytes"`
	// InUse is true if a replica has run the model in the last hour. Its vectors are kept.
	InUse bool `json:"in_use"`
}
