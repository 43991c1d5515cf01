package api

// The levels of trust in a script.
const (
	TrustSandboxed  = "sandboxed"
	TrustWritable   = "writable"
	TrustSubprocess = "subprocess"
)

// Trust is how much access one version of a script has to its runner's machine.
type Trust struct {
	// Level is "sandboxed" until an admin grants more.
	Level string `json:"level"`
	// Folders names the runner's writable folders that the level "writable" grants.
	Folders []string `json:"folders,omitempty"`
}
