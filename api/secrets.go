package api

import "time"

const (
	// HeaderSignature carries a publish's SSH signature file, base64-encoded.
	HeaderSignature = "Skillshub-Signature"
	// SignatureNamespace is the -n of ssh-keygen -Y sign.
	SignatureNamespace = "skillshub"
)

// KeyRequest adds a publisher's key to a namespace.
type KeyRequest struct {
	// PublicKey is the line in an OpenSSH .pub file.
	PublicKey string `json:"public_key"`
}

// Key may sign a namespace's skills, until it is revoked.
type Key struct {
	ID string `json:"id"`
	// Fingerprint is as ssh-keygen -l shows it.
	Fingerprint string     `json:"fingerprint"`
	PublicKey   string     `json:"public_key"`
	CreatedAt   time.Time  `json:"created_at"`
	RevokedAt   *time.Time `json:"revoked_at"`
}

// Signature says who signed a version.
type Signature struct {
	Fingerprint string `json:"fingerprint"`
	// Verified is false once the key is revoked.
	Verified bool `json:"verified"`
}

// CredentialRequest stores a header that the hub sends with a namespace's calls
// to one origin.
type CredentialRequest struct {
	// Origin is a scheme, a host and perhaps a port.
	Origin string `json:"origin"`
	// Header is Authorization if left out.
	Header string `json:"header,omitempty"`
	Value  string `json:"value"`
}

// Credential is a stored header. Its value is never shown.
type Credential struct {
	Origin    string    `json:"origin"`
	Header    string    `json:"header"`
	UpdatedAt time.Time `json:"updated_at"`
}

// SigningSecret lets a namespace's skills verify that a call came from the hub,
// as Standard Webhooks describes.
type SigningSecret struct {
	Secret string `json:"secret"`
}
