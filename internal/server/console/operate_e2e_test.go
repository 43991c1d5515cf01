//go:build e2e

package console_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/browsertest"
	"skillshub/internal/testkit/hubtest"
)

func TestE2EOperatorApprovesACallByKeyboard(t *testing.T) {
	h := startBusyHub(t, "<img src=x onerror=f()>", "acme")
	b := browsertest.Start(t, h.URL)
	b.SignIn(h.With(api.ScopeAdmin, "acme").Token)
	b.Resize(360, 740)
	others := []string{"/toolsets", "/tasks", "/skills/acme/get_rate/owner"}
	for _, path := range slices.AppendSeq(others, maps.Keys(h.pages("acme"))) {
		b.Go(path)
		assert.False(t, b.Overflows(), "%s is wider than a phone", path)
	}

	tabTo := func(selector string) {
		for range 40 {
			if b.Press(kb.Tab); browsertest.Eval[bool](b, "document.activeElement.matches(`"+selector+"`)") {
				return
			}
		}
		require.FailNow(t, "the keyboard never reaches "+selector)
	}
	b.Go("/operate/approvals")
	tabTo(".acts a")
	b.Press(kb.Enter)
	b.WaitText("main", "The first decision stands")
	tabTo("[name=reason]")
	b.Press("checked")
	tabTo("[value=approve]")
	b.Press(kb.Enter)
	b.Wait(`document.activeElement.innerText === "The call to acme/refund is approved."`)

	assert.Equal(t, "checked", hubtest.Decode[api.Approval](h.Get("/v1/approvals/"+h.parked["acme"])).Reason)
	hubtest.Eventually(t, "the call is made", func() bool {
		return hubtest.Decode[api.GatewayReply](h.Get("/v1/tasks/"+h.parked["acme"])).Status == api.StatusOK
	})
}

func TestE2EAChosenFileIsPreviewedAndThenImported(t *testing.T) {
	h, file := hubtest.Start(t), filepath.Join(t.TempDir(), "pets.yaml")
	require.NoError(t, os.WriteFile(file, []byte(petsAPI), 0o600))
	b := browsertest.Start(t, h.URL)
	b.SignIn(h.Token)
	b.Go(importPage)
	browsertest.Eval[string](b, `document.querySelector("[name=type]").value = "openapi"`)
	b.Click("summary")
	for name, text := range map[string]string{"namespace": "acme", "name": "tools", "base_url": h.Endpoint.URL} {
		b.Fill("[name="+name+"]", text)
	}
	browsertest.Run(b, chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{file}))
	b.Click("[value=preview]")
	b.WaitText("#outcome", "Nothing was stored")
	b.Resize(1200, 1250)
	b.Click("[value=import]")
	b.WaitText("#outcome", "acme/tools is imported")
	b.Go(toolsPage)
	assert.Equal(t, "acme/tools", h.Skill("acme/list_pets").Source)
}
