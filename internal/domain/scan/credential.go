package scan

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"skillshub/api"
)

func (r *secretRule) finding() rule {
	return rule{"secret/" + r.ID,
		"This looks like a credential. If it is one, revoke it and read its replacement from the environment; " +
			"if it is an example, write a placeholder such as <API_KEY>."}
}

// classify returns the severity of a match, and whether to report it at all.
func (r *secretRule) classify(secret []byte) (severity api.Severity, found bool) {
	switch {
	case r.ID == privateKeyRule:
		return api.SeveritySevere, hasKeyMaterial(secret)
	case r.ID == "jwt":
		_, rest, _ := strings.Cut(string(secret), ".")
		encoded, signature, _ := strings.Cut(rest, ".")
		claims, _ := base64.RawURLEncoding.DecodeString(encoded) // what decodes is enough
		return severeIf(signature != "" && !isPlaceholder(secret) && !isPlaceholder(claims)), true
	case slices.Contains(contextRules, r.ID):
		return severeIf(looksGenerated(secret)), !isPlaceholder(secret)
	}
	public := containsAny(r.ID, "-client-id", "-access-id", "-api-id", "-pub-", "-public-")
	return severeIf(!public && !isPlaceholder(secret) && !bytes.Contains(secret, []byte("_test_"))), true
}

// contextRules lists the rules that match on the surrounding text, or on a shape that
// hashes and identifiers also have. The value itself must then look generated.
var contextRules = []string{
	genericRule, "curl-auth-header", "curl-auth-user", "hashicorp-tf-password", "kubernetes-secret-yaml",
	"nuget-config-password", "sourcegraph-access-token", "square-access-token", "vault-service-token",
}

// looksGenerated reports whether a value is long, and as mixed as a generated key.
// Hex is not enough: most of it is hashes and identifiers.
func looksGenerated(value []byte) bool {
	return len(value) >= 20 && entropy(value) >= 4 &&
		bytes.ContainsAny(value, "0123456789") &&
		bytes.ContainsAny(value, "GHIJKLMNOPQRSTUVWXYZ") && bytes.ContainsAny(value, "ghijklmnopqrstuvwxyz")
}

// isPlaceholder reports whether a person typed the value as an example: it says so,
// or has a run such as 00000000, 12345678 or abcdefgh.
func isPlaceholder(value []byte) bool {
	folded := strings.ToLower(string(value))
	if containsAny(folded, "example", "sample", "placeholder", "changeme", "redacted", "dummy", "your", "xxxxx", "abc123", "...") {
		return true
	}
	same, rising := 1, 1
	for i := 1; i < len(folded) && max(same, rising) < 8; i++ {
		switch folded[i] - folded[i-1] {
		case 0:
			same, rising = same+1, 1
		case 1:
			same, rising = 1, rising+1
		default:
			same, rising = 1, 1
		}
	}
	return max(same, rising) >= 8
}

// hasKeyMaterial distinguishes a real PEM block from an abridged one, and from code that
// only names the markers: a real one has a full line of varied base64 with no "...".
func hasKeyMaterial(pem []byte) bool {
	endsLine := func(r rune) bool { return r > 'z' || !isAlnum(byte(r)) && !strings.ContainsRune("+/.", r) }
	for line := range bytes.FieldsFuncSeq(pem, endsLine) {
		if len(line) >= 60 && entropy(line) >= 4.5 && !bytes.Contains(line, []byte(".")) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
