package api

// File is one file of a package.
type File struct {
	// Path is relative to the package's root, with "/" between its parts.
	Path string `json:"path"`
	Size int64  `json:"size"`
	// SHA256 is the hash of the content, in hex.
	SHA256     string `json:"sha256"`
	Executable bool   `json:"executable"`
}

// Finding is one issue that the security scan found in a package. It never quotes a secret.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
}

// Severity says what a finding leads to.
type Severity string

const (
	// SeverityNotice is shown, and changes nothing.
	SeverityNotice Severity = "notice"
	// SeveritySevere holds the version until an admin releases it.
	SeveritySevere Severity = "severe"
)

// HoldHeld is the Version.Hold of a package with a severe finding.
const HoldHeld = "held"
