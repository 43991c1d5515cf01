//go:build e2e

package console_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/security"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/browsertest"
	"skillshub/internal/testkit/hubtest"
)

// replicaPair is two replicas behind one HTTPS proxy, which sends forms to one and pages to the other.
type replicaPair struct {
	*hubtest.Hub
	address string
	swapped atomic.Bool
}

func startReplicaPair(t *testing.T) *replicaPair {
	t.Helper()
	proxy := httptest.NewUnstartedServer(nil)
	pair := &replicaPair{address: "https://" + proxy.Listener.Addr().String()}
	public := func(c *hub.Config) { c.PublicURL = pair.address }
	pair.Hub = hubtest.Start(t, public)
	first, err := url.Parse(pair.URL)
	require.NoError(t, err)
	second, err := url.Parse(pair.Join(public).URL)
	require.NoError(t, err)
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		if r.SetURL(first); (r.In.Method == http.MethodGet) != pair.swapped.Load() {
			r.SetURL(second)
		}
		r.SetXForwarded()
		r.Out.Host = r.In.Host
	}}
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	return pair
}

// The steps share their hubs and their browser, which take most of the time.
func TestE2EAnOperatorsDayBehindAnHTTPSProxy(t *testing.T) {
	h, receiver := startReplicaPair(t), hubtest.NewEndpoint(t)
	h.Publish(hubtest.Manifest("acme/fax_invoice"))
	h.Put("/v1/namespaces/acme", api.NamespaceChange{NotifyURL: new(receiver.URL + "/owner")}).Want(http.StatusOK)
	h.Clock.Advance(61 * hubtest.Day)
	b := browsertest.Start(t, h.address)
	// The proxy's certificate is the test's own.
	browsertest.Call(b, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})

	t.Log("the session's cookie is for this host alone, over HTTPS, and hidden from scripts")
	b.SignIn(h.Token)
	cookies := browsertest.Call(b, network.GetCookies, network.GetCookiesParams{}).Cookies
	at := slices.IndexFunc(cookies, func(c *network.Cookie) bool { return c.Name == "__Host-skillshub_session" })
	require.GreaterOrEqual(t, at, 0, "%+v", cookies)
	assert.True(t, cookies[at].Secure && cookies[at].HTTPOnly)
	assert.NotContains(t, browsertest.Eval[string](b, "document.cookie"), "session")

	t.Log("one replica shows at once what the other has saved")
	b.Go("/operate/hooks")
	b.Click("summary")
	b.Fill("[name=name]", "watch")
	b.Fill("[name=source]", "event: "+api.EventStateChanged+"\naction: {type: webhook, url: '"+receiver.URL+"/hook'}")
	b.Submit("[value=add]")
	b.WaitText("main", "The hook watch is saved")
	h.swapped.Store(true)
	b.Fill("[name=source]", browsertest.Eval[string](b, `document.querySelector("[name=source]").value`)+"priority: 7")
	b.Submit("[value=save]")
	b.WaitText("main", "The hook watch is saved")
	assert.Contains(t, browsertest.Eval[string](b, `document.querySelector("[name=source]").value`), "priority: 7")

	t.Log("a sweep sends the owner's notice and the hook's webhook")
	b.Go("/operate/zombies/sweeps")
	b.Submit("[value=sweep]")
	b.Submit("[name=confirmed]")
	b.WaitText("main", "Swept: 1 marked")
	for _, path := range []string{"/owner", "/hook"} {
		hubtest.Eventually(t, path+" is told", func() bool {
			return slices.ContainsFunc(receiver.Calls(), func(call hubtest.Call) bool {
				return call.Request.URL.Path == path && strings.Contains(string(call.Body), `"to":"zombie"`)
			})
		})
	}

	t.Log("the session ends after 8 hours, however much it is used")
	h.Clock.Advance(8*time.Hour - time.Minute)
	b.Go("/operate/audit?action=sweep")
	assert.Equal(t, "Audit log", b.Text("h1"))
	h.Clock.Advance(time.Minute)
	b.Go("/operate/audit?action=sweep")
	b.Fill("[name=token]", h.Token)
	b.Submit("main form button")
	assert.Equal(t, h.address+"/operate/audit?action=sweep", browsertest.Eval[string](b, "location.href"))
}
