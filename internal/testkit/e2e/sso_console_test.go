//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/testkit/browsertest"
)

func TestE2EAnOperatorSignsInThroughTheProviderInABrowser(t *testing.T) {
	t.Parallel()
	hub, issuer := startWithProvider(t, "--require-auth")
	b := browsertest.Start(t, hub.URL, issuer)
	b.Go("/operate/hooks")
	b.Submit(`a[href^="/signin/sso"]`)
	b.Fill("[name=login]", "operator")
	b.Fill("[name=password]", "any")
	b.Submit("[type=submit]")
	b.Submit("[type=submit]")
	assert.Equal(t, "Hooks", b.Text("h1"))

	b.Click("summary")
	b.Fill("[name=name]", "sample")
	b.Submit("[value=add]")
	b.WaitText("main", "The hook sample is saved")
	b.Go("/operate/audit?action=hook_put")
	assert.Contains(t, b.Text("main table"), "operator@example.com")

	b.Submit(".who button")
	b.Go("/operate")
	assert.Equal(t, "/signin", browsertest.Eval[string](b, "location.pathname"))
}
