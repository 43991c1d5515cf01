package oidc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"skillshub/internal/format/jsonyaml"
)

// addressClaims may hold an email address, whose case providers keep as someone typed it.
var addressClaims = []string{"email", "upn", "preferred_username"}

// claimSet is a token's payload.
type claimSet struct{ jsonyaml.Value }

// claim also reads a nested claim, written as a.b.
func (c claimSet) claim(name string) jsonyaml.Value {
	return cmp.Or(c.Get(name), c.Get(strings.Split(name, ".")...))
}

// subject returns the first of these claims that the token has and that can be trusted, or "".
func (c claimSet) subject(names []string) string {
	for _, name := range names {
		if value := c.claim(name); (value.Str() != "" || value.IsNumber()) && c.trusts(name) {
			return value.Text()
		}
	}
	return ""
}

// trusts is false for an email address that its holder may just have typed in. Entra ID vouches for one with
// xms_edov, and some providers put "true" in quotes.
func (c claimSet) trusts(name string) bool {
	if name != "email" {
		return true
	}
	verified, _ := strconv.ParseBool(strings.ToLower(cmp.Or(c.Get("email_verified"), c.Get("xms_edov")).Text()))
	return verified
}

// has reports whether a claim has the wanted value. A list matches if any of its items does.
func (c claimSet) has(name string, wanted any) bool {
	return slices.ContainsFunc(c.claim(name).Items(), func(item jsonyaml.Value) bool {
		if item.IsContainer() {
			return false
		}
		pattern, text := formatClaim(wanted), item.NormalText()
		if slices.Contains(addressClaims, name) && strings.Contains(text, "@") {
			pattern, text = lowerASCII(pattern), lowerASCII(text)
		}
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
	})
}

// groupsDropped recognizes the two marks that Entra ID leaves in place of a list of groups that is too long.
func (c claimSet) groupsDropped() bool {
	return !c.Get("groups").Exists() && (c.Get("_claim_names", "groups").Exists() || c.Get("hasgroups").Exists())
}

// match reports whether the claims meet every condition. If only something that the provider left out stands in the
// way, hint says what.
func (g Grant) match(claims claimSet) (matches bool, hint string) {
	for name, wanted := range g.When {
		switch {
		case name == "groups" && claims.groupsDropped():
			hint = max(hint, "the provider left out the groups claim, as it does for someone in too many groups: "+
				"the operator can match roles instead, or have it send only the groups assigned to the application")
		case !claims.has(name, wanted):
			return false, ""
		case !claims.trusts(name):
			hint = max(hint, "the email does not count without email_verified: with Entra ID, the operator can add the optional claim xms_edov")
		}
	}
	return hint == "", hint
}

// formatClaim writes a long number, such as a repository's id, without an exponent.
func formatClaim(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// sameSubject ignores case only in addresses. In an id it matters.
func sameSubject(a, b string) bool {
	return a == b || strings.Contains(a, "@") && lowerASCII(a) == lowerASCII(b)
}

// lowerASCII leaves other letters alone, because Unicode would turn a look-alike, such as the Kelvin sign, into "k".
func lowerASCII(text string) string {
	return strings.Map(func(c rune) rune {
		if 'A' <= c && c <= 'Z' {
			return c - 'A' + 'a'
		}
		return c
	}, text)
}
