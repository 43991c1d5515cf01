package scan

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"skillshub/api"
)

func (r *secretRule) finding() rule {
	return rule{"secret/" + r.ID, "This looks like a credential. If it is one, revoke it and read its replacement from the environment; if it is an example, write a placeholder such as <API_KEY>."}
}

// judge says how a match of r is reported, if at all.
func (r *secretRule) judge(secret []byte) (severity api.Severity, found bool) {
	switch {
	case r.ID == privateKeyRule:
		return api.SeveritySevere, hasKeyMaterial(secret)
	case r.ID == "jwt":
		_, rest, _ := strings.Cut(string(secret), ".")
		encoded, signature, _ := strings.Cut(rest, ".")
		claims, _ := base64.RawURLEncoding.DecodeString(encoded) // what decodes is enough
		return severeIf(signature != "" && !madeUp(secret) && !madeUp(claims)), true
	case slices.Contains(byContext, r.ID):
		return severeIf(random(secret)), !madeUp(secret)
	}
	public := containsAny(r.ID, "-client-id", "-access-id", "-api-id", "-pub-", "-public-")
	return severeIf(!public && !madeUp(secret) && !bytes.Contains(secret, []byte("_test_"))), true
}

// byContext lists the rules that go by where a value stands, or by a shape that
// hashes and identifiers share. The value itself must then look generated.
var byContext = []string{
	genericRule, "curl-auth-header", "curl-auth-user", "hashicorp-tf-password", "kubernetes-secret-yaml",
	"nuget-config-password", "sourcegraph-access-token", "square-access-token", "vault-service-token",
}

// random reports whether a value is long, and as mixed as a generated key.
// Hex is not enough: most of it is hashes and identifiers.
func random(value []byte) bool {
	return len(value) >= 20 && entropy(value) >= 4 &&
		bytes.ContainsAny(value, "0123456789") &&
		bytes.ContainsAny(value, "GHIJKLMNOPQRSTUVWXYZ") && bytes.ContainsAny(value, "ghijklmnopqrstuvwxyz")
}

// madeUp reports whether a person typed the value as an example: it says so,
// or has a run such as 00000000, 12345678 or abcdefgh.
func madeUp(value []byte) bool {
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

// hasKeyMaterial tells a PEM block from an abridged one, and from code that
// names the markers: it has a full line of varied base64 that does not trail off.
func hasKeyMaterial(pem []byte) bool {
	for line := range bytes.FieldsFuncSeq(pem, func(r rune) bool { return r > 'z' || !isAlnum(byte(r)) && !strings.ContainsRune("+/.", r) }) {
		if len(line) >= 60 && entropy(line) >= 4.5 && !bytes.Contains(line, []byte(".")) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
