package api

// Storage is how much a namespace has published, and how much it may.
type Storage struct {
	// UsedBytes counts manifests, the files of packages, and plugins' archives.
	UsedBytes  int64 `json:"used_bytes"`
	QuotaBytes int64 `json:"quota_bytes"`
}

// StorageChange sets a namespace's quota.
type StorageChange struct {
	QuotaBytes int64 `json:"quota_bytes"`
}
