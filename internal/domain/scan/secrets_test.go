package scan

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pem(body string) string {
	const label = " PRIVATE KEY-----"
	return "-----BEGIN" + label + "\n" + body + "\n-----END" + label + "\n"
}

func jwt(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode([]byte(claims)) + "." + generated(alnum, 43)
}

func TestCredentialsAreSevere(t *testing.T) {
	t.Parallel()
	for id, text := range map[string]string{
		"github-pat":          `token = "` + githubToken() + `"`,
		"aws-access-token":    "AKIA" + generated(alnum[:26]+"234567", 16),
		"skillshub-token":     "skh_" + generated(alnum[26:52]+"234567", 26),
		"anthropic-api-key":   "export KEY=sk-ant-" + "api03-" + generated(alnum, 93) + "AA",
		"stripe-access-token": "sk_" + "live_" + generated(alnum, 24),
		"slack-bot-token":     "xoxb-" + generated("0123456789", 12) + "-" + generated("0123456789", 13) + "-" + generated(alnum, 24),
		"generic-api-key":     `SERVICE_SECRET: "` + generated(alnum, 40) + `"`,
		"curl-auth-header":    `curl -H "Authorization: Bearer ` + generated(alnum, 40) + `" https://api.example`,
		"jwt":                 jwt(`{"role":"service","iat":1790214511}`),
		"private-key":         pem(strings.Repeat(generated(alnum, 64)+"\n", 50)),
	} {
		expect(t, "severe secret/"+id+":2", "\n"+text, "\r\n"+text+"\r\n")
	}
	expect(t, "severe secret/private-key:1", pem(generated(alnum, 64)), strings.ReplaceAll(pem(generated(alnum, 64)), "\n", `\n`))
	assert.Equal(t, "severe secret/pkcs12-file:1", summary(scanFile("keys/client.p12", "0")))
}

func TestExamplesHoldNothing(t *testing.T) {
	t.Parallel()
	expect(t, "",
		"ghp"+"_"+strings.Repeat("x", 36), "AKIA"+"IOSFODNN7"+"EXAMPLE", `api_key = "your-api-key-20240101"`, "token: ${GITHUB_TOKEN}",
		pem(generated(alnum, 64)+"..."), pem(strings.Repeat("paste the key here ", 5)),
		generated(alnum, 200)+"+"+githubToken()[:3]+"/AKIA"+generated(alnum[:26], 16)+"+")
	expect(t, "notice secret/github-pat:1", "ghp"+"_"+generated(alnum, 29)+"EXAMPLE")
	expect(t, "notice secret/stripe-access-token:1", "sk_"+"test_"+generated(alnum, 24))
	expect(t, "notice secret/jwt:1", jwt(`{"sub":"1234567890","name":"A"}`), strings.TrimRight(jwt(`{"role":"administrator"}`), alnum))
	expect(t, "notice secret/generic-api-key:1", "cache_key = "+generated("0123456789abcdef", 40))
}

func TestAPublisherCannotExcuseASecret(t *testing.T) {
	t.Parallel()
	expect(t, "severe secret/github-pat:1", githubToken()+" # gitleaks:allow")
	expect(t, "severe secret/generic-api-key:1", "secret="+generated(alnum, 40)+" # --mount=type=secret,")
	for _, path := range []string{"gitleaks.toml", "logo.png", "node_modules/@octokit/auth-token/README.md"} {
		assert.Equal(t, "severe secret/github-pat:1", summary(scanFile(path, githubToken())), path)
	}
}

func TestASecretIsFoundWhereverWindowsFall(t *testing.T) {
	t.Parallel()
	decoys := strings.Repeat("ghp_ a1b2c3d4 ", 200)
	for cut := maxMerged - windowAfter; cut < maxMerged+2*windowAfter; cut += 7 {
		expect(t, "severe secret/github-pat:1", decoys[:cut]+" "+githubToken()+" "+decoys)
	}
}

func TestASpentBudgetHoldsThePackage(t *testing.T) {
	t.Parallel()
	s := &source{path: "data", text: []byte(strings.Repeat("api_key=aaaa1111aaaa ", 1000))}
	search := secretSearch{budget: 1000}
	search.find(s)
	assert.Equal(t, "severe scan-limit:1", summary(s.findings))
}

// Patterns compile on first use, so an upgrade of gitleaks must fail here and not in a publish.
func TestEveryRuleOfGitleaksLoads(t *testing.T) {
	t.Parallel()
	set := gitleaks()
	require.Greater(t, len(set.Rules), 200)
	require.NotEmpty(t, set.Allowlist.patterns())
	ids := map[string]bool{}
	for _, r := range set.Rules {
		ids[r.ID] = true
		assert.LessOrEqual(t, r.SecretGroup, r.pattern().NumSubexp(), r.ID)
		assert.NotNil(t, r.path(), r.ID)
		assert.Equal(t, r.Regex == "", len(r.Keywords) == 0, "%s would never run", r.ID)
		for _, a := range r.Allowlists {
			assert.Len(t, a.patterns(), len(a.Regexes), r.ID)
		}
	}
	for _, id := range contextRules {
		assert.True(t, ids[id], id)
	}
}
