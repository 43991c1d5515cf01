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

// CredentialRequest stores what the hub sends with a namespace's requests to one
// origin: a header, a query key, or the access tokens of an OAuth client.
type CredentialRequest struct {
	// Origin is a scheme, a host and perhaps a port.
	Origin string `json:"origin"`
	// Header is Authorization if left out.
	Header string `json:"header,omitempty"`
	// Query names a key of the URL's query, in place of Header.
	Query string `json:"query,omitempty"`
	Value string `json:"value,omitempty"`
	// OAuth is given in place of the other three.
	OAuth *OAuthClient `json:"oauth,omitempty"`
}

// OAuthClient gets access tokens by the client credentials grant.
type OAuthClient struct {
	TokenURL     string   `json:"token_url"`
	ClientID     string   `json:"client_id"`
	ClientSecret string   `json:"client_secret"`
	Scopes       []string `json:"scopes,omitempty"`
}

// Credential is a stored header, query key or OAuth client. Its value is never shown.
type Credential struct {
	Origin    string    `json:"origin"`
	Header    string    `json:"header"`
	Query     string    `json:"query,omitempty"`
	OAuth     bool      `json:"oauth,omitempty"`
	UpdatedAt time.Time `json:"updated_at"`
}

// SigningSecret lets a namespace's skills verify that a call came from the hub,
// as Standard Webhooks describes.
type SigningSecret struct {
	Secret string `json:"secret"`
}
