package oidctest

import "maps"

// Person is one account, as a provider describes it in an ID token and in an access token.
type Person struct{ ID, Access Claims }

// With adds claims to both tokens.
func (p Person) With(claims Claims) Person {
	p = Person{maps.Clone(p.ID), maps.Clone(p.Access)}
	maps.Copy(p.ID, claims)
	maps.Copy(p.Access, claims)
	return p
}

// Okta follows Okta's API reference. The ID token's sub is the user's id. The access token has the login there, and the id in uid.
func Okta(id, login string) Person {
	return Person{
		ID:     Claims{"sub": id, "preferred_username": login, "email": login},
		Access: Claims{"sub": login, "uid": id, "cid": "0oa1", "scp": []string{"openid"}},
	}
}

// Entra follows Microsoft's claims reference for v2.0 tokens. Each application gets its own sub, and all get the
// same oid. There is no email_verified.
func Entra(oid, email string) Person {
	return Person{Claims{"sub": "console-" + oid}, Claims{"sub": "api-" + oid}}.
		With(Claims{"oid": oid, "ver": "2.0", "preferred_username": email, "email": email})
}

// EntraOverage is what Entra sends in place of the groups of someone who has over 200.
var EntraOverage = Claims{
	"_claim_names":   Claims{"groups": "src1"},
	"_claim_sources": Claims{"src1": Claims{"endpoint": "https://graph.invalid/getMemberObjects"}},
}
