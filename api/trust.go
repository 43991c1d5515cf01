package api

// The levels of trust in a script.
const (
	TrustSandboxed  = "sandboxed"
	TrustWritable   = "writable"
	TrustSubprocess = "subprocess"
)

// Trust is how much of its runner's machine one version of a script may touch.
type Trust struct {
	// Level is "sandboxed" until an admin grants more.
	Level string `json:"level"`
	// Folders names those of the runner's writable folders that the level "writable" opens.
	Folders []string `json:"folders,omitempty"`
}
