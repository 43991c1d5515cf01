package source_test

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"skillshub/api"
	"skillshub/internal/domain/signature"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/mcptest"
)

// mirrors is two hubs. The copy reads the origin through a proxy, under a path prefix.
type mirrors struct {
	t            *testing.T
	origin, copy *hubtest.Hub
	proxy        *httptest.Server
	downloads    atomic.Int32
	// corrupt is the end of a path whose replies the proxy changes.
	corrupt atomic.Value
	// replica, once set, answers in the origin's place.
	replica atomic.Pointer[hubtest.Hub]
}

func startMirrors(t *testing.T, ofOrigin ...hubtest.Option) *mirrors {
	t.Helper()
	t.Parallel()
	m := &mirrors{t: t, origin: hubtest.Start(t, ofOrigin...), copy: hubtest.Start(t, hubtest.WithKeys(t, strings.Repeat("ab", 32)))}
	proxy := &httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		target, err := url.Parse(cmp.Or(m.replica.Load(), m.origin).URL)
		assert.NoError(t, err)
		request.SetURL(target)
	}}
	proxy.ModifyResponse = func(response *http.Response) error {
		path := response.Request.URL.Path
		if strings.HasSuffix(path, "/archive") {
			m.downloads.Add(1)
		}
		if suffix, _ := m.corrupt.Load().(string); suffix != "" && strings.HasSuffix(path, suffix) {
			defer response.Body.Close()
			response.Header.Del("Content-Length")
			response.Body = io.NopCloser(bytes.NewReader(hubtest.Zip(notes("other", "Not what was published."))))
		}
		return nil
	}
	m.proxy = httptest.NewServer(http.StripPrefix("/hub", proxy))
	t.Cleanup(m.proxy.Close)
	return m
}

func notes(name, body string) map[string]string {
	return map[string]string{"SKILL.md": hubtest.SkillMD(name, "Keeps notes.", body)}
}

func (m *mirrors) settings(namespace string) api.SourceSettings {
	return api.SourceSettings{Type: api.SourceHub, URL: m.proxy.URL + "/hub/s/" + namespace}
}

func (m *mirrors) follow() []string { return changes(m.copy.Put(sourcePath, m.settings("acme"))) }

func (m *mirrors) setVisibility(h *hubtest.Hub, visibility api.Visibility) {
	_, err := h.Client.SetNamespace(m.t.Context(), "acme", api.NamespaceChange{Visibility: &visibility})
	require.NoError(m.t, err)
}

// allow stores a token of the origin's in the copy's namespace, which it makes.
func (m *mirrors) allow(scope api.Scope) {
	m.copy.Put("/v1/namespaces/acme", "{}")
	credential := api.CredentialRequest{Origin: m.proxy.URL, Value: "Bearer " + m.origin.With(scope, "acme").Token}
	_, err := m.copy.Client.SetCredential(m.t.Context(), "acme", credential)
	require.NoError(m.t, err)
}

func (m *mirrors) requireSame(id string) {
	m.t.Helper()
	read := func(h *hubtest.Hub) []api.Version {
		versions := hubtest.Items[api.Version](h.Caller, "/v1/skills/"+id+"/versions")
		for i := range versions {
			versions[i].PublishedAt, versions[i].YankedAt = m.origin.Clock.Now(), nil // each hub has its own dates
		}
		return versions
	}
	require.Equal(m.t, read(m.origin), read(m.copy))
}

func setState(h *hubtest.Hub, id string, change api.StateChange) {
	h.Put("/v1/skills/"+id+"/state", change).Want(http.StatusOK)
}

func yank(t *testing.T, h *hubtest.Hub, name, version string, yanked bool) {
	t.Helper()
	method := map[bool]string{true: http.MethodPut, false: http.MethodDelete}[yanked]
	h.Do(method, "/v1/skills/acme/"+name+"/versions/"+version+"/yank", nil).Want(http.StatusOK)
}

func outcomes(reply *hubtest.Reply) map[string]string {
	byName := map[string]string{}
	for _, change := range hubtest.Decode[api.Sync](reply.Want(http.StatusOK)).Changes {
		byName[change.Upstream] += change.Action + ": " + change.Reason
	}
	return byName
}

func TestAMirrorTakesASkillWhoseDependencyWasWithdrawn(t *testing.T) {
	m := startMirrors(t)
	m.origin.PublishVersions("acme/yanked", "1.0.0")
	m.origin.PublishVersions("acme/retired", "1.0.0")
	m.origin.Publish(hubtest.Manifest("acme/app").Needs("acme/yanked@^1", "acme/retired@^1"))
	yank(t, m.origin, "yanked", "1.0.0", true)
	setState(m.origin, "acme/retired", api.StateChange{State: api.StateRetired})
	assert.Contains(t, changes(m.copy.Put(sourcePath+"?dry_run=true", m.settings("acme"))), "acme/app published 1.0.0")
	m.follow()
	m.requireSame("acme/app")
}

func TestAMirrorFollowsVersionsYanksAndStates(t *testing.T) {
	m := startMirrors(t)
	const rate = "acme/rate"
	m.origin.Publish(hubtest.Manifest(rate))
	yank(t, m.origin, "rate", "1.0.0", true)
	m.origin.Publish(hubtest.Manifest(rate+"@1.0.1").With("input_schema", hubtest.Object("text", "more")))
	m.origin.Publish(hubtest.Manifest(rate + "@2.0.0"))
	m.origin.Publish(hubtest.Manifest("acme/app").Needs(rate + "@^1"))
	m.origin.PublishFiles("acme", notes("notes", "One."), "version=1.0.0")
	all := []string{
		"acme/app published 1.0.0", "acme/notes published 1.0.0",
		rate + " published 1.0.0", rate + " published 1.0.1", rate + " published 2.0.0",
	}

	assert.Equal(t, all, changes(m.copy.Put(sourcePath+"?dry_run=true", m.settings("acme"))))
	m.copy.Get("/v1/namespaces/acme").Refused(api.CodeNotFound)
	assert.Equal(t, all, m.follow())
	for _, id := range []string{rate, "acme/app", "acme/notes"} {
		m.requireSame(id)
	}
	assert.Equal(t, "1.0.1", m.copy.Skill(rate).Version, "the origin has not promoted its new major")
	m.copy.Submit(hubtest.Manifest(rate + "@3.0.0")).Refused(api.CodeConflict)

	m.downloads.Store(0)
	audited := m.copy.AuditActions("skill=" + rate)
	assert.Empty(t, resync(m.copy))
	assert.Zero(t, m.downloads.Load())
	assert.Equal(t, audited, m.copy.AuditActions("skill="+rate))

	m.origin.Submit(hubtest.Manifest(rate+"@2.0.0"), "promote=true").Want(http.StatusOK)
	_, err := m.origin.Client.SetEndpoint(t.Context(), "acme", "app", "1.0.0", hubtest.NewEndpoint(t).URL)
	require.NoError(t, err)
	yank(t, m.origin, "notes", "1.0.0", true)
	assert.Equal(t, []string{"acme/app published 1.0.0", "acme/notes deprecated 1.0.0", rate + " published 2.0.0"}, resync(m.copy))
	m.requireSame("acme/app")
	m.requireSame(rate)
	yank(t, m.origin, "notes", "1.0.0", false)
	setState(m.origin, "acme/app", api.StateChange{State: api.StateDeprecated, Reason: "Use rate.", Successor: rate})
	assert.Equal(t, []string{"acme/app deprecated 1.0.0", "acme/notes published 1.0.0"}, resync(m.copy))
	app := m.copy.Skill("acme/app")
	assert.Equal(t, []any{api.StateDeprecated, "Use rate.", rate}, []any{app.State, app.StateReason, app.Successor})

	setState(m.origin, "acme/app", api.StateChange{State: api.StateRetired})
	resync(m.copy)
	m.copy.Get("/v1/skills/acme/app").Refused(api.CodeSkillRetired)
	setState(m.origin, "acme/app", api.StateChange{State: api.StateActive})
	m.origin.Publish(hubtest.Manifest("acme/app@1.1.0"))
	assert.Equal(t, []string{"acme/app published 1.0.0", "acme/app published 1.1.0"}, resync(m.copy))
	assert.Equal(t, api.StateActive, m.copy.Skill("acme/app").State)

	m.origin.Publish(hubtest.Manifest(rate+"@2.1.0"), "canary=10")
	resync(m.copy)
	assert.Equal(t, "2.0.0", m.copy.Skill(rate).Version)
	_, err = m.origin.Client.SetRollout(t.Context(), "acme", "rate", api.RolloutChange{Version: "2.1.0", Percent: 100})
	require.NoError(t, err)
	resync(m.copy)
	m.requireSame(rate)

	m.origin.Endpoint.Close()
	m.copy.Probe()
	hubtest.Eventually(t, "each mirrored endpoint is probed", func() bool {
		return m.copy.Skill(rate).Health.Down && m.copy.Skill("acme/app").Health.Down
	})
}

func TestHubsThatMirrorEachOtherSettle(t *testing.T) {
	m := startMirrors(t)
	first, second := m.origin, m.copy
	first.PublishVersions("acme/one", "1.0.0", "1.1.0")
	second.PublishVersions("acme/two", "1.0.0", "1.1.0")
	m.follow()
	first.Put(sourcePath, api.SourceSettings{Type: api.SourceHub, URL: second.URL + "/s/acme"}).Want(http.StatusOK)

	yank(t, first, "one", "1.1.0", true)
	yank(t, first, "two", "1.1.0", true)
	setState(second, "acme/one", api.StateChange{State: api.StateRetired})
	setState(first, "acme/one", api.StateChange{State: api.StateDeprecated})
	for range 2 {
		resync(first)
		resync(second)
	}
	assert.Equal(t, []string{"skipped"}, resync(first), "its own skill comes back, and is left alone")
	assert.Equal(t, []string{"skipped"}, resync(second))
	assert.Equal(t, api.StateDeprecated, first.Skill("acme/one").State)
	assert.Equal(t, "1.0.0", first.Skill("acme/one").Version)
	assert.Equal(t, "1.0.0", first.Skill("acme/two").Version, "a yank of a copy outlasts syncs")
	assert.Equal(t, "1.1.0", second.Skill("acme/two").Version)
	second.Get("/v1/skills/acme/one").Refused(api.CodeSkillRetired)
}

func TestWhatIsPrivateStaysSoInAMirror(t *testing.T) {
	const archive = "/v1/skills/acme/notes/versions/1.0.0/archive"
	start := func(t *testing.T) *mirrors {
		t.Helper()
		m := startMirrors(t)
		m.origin.PublishFiles("acme", notes("notes", "One."), "version=1.0.0")
		return m
	}
	t.Run("from the start", func(t *testing.T) {
		m := start(t)
		m.setVisibility(m.origin, api.Private)
		assert.Equal(t, api.ReasonNotFound, m.copy.Put(sourcePath, m.settings("acme")).Refused(api.CodeSourceFailed).Reason)
		m.allow(api.ScopeRead)
		m.copy.Publish(hubtest.Manifest("acme/own"))
		assert.Equal(t, api.ReasonPrivateOrigin, m.copy.Put(sourcePath, m.settings("acme")).Refused(api.CodeSourceFailed).Reason)
		require.NoError(t, m.copy.Client.Purge(t.Context(), "acme", "own"))
		assert.Equal(t, []string{"acme/notes published 1.0.0"}, m.follow())
		m.copy.Anonymous().Get(archive).Refused(api.CodeNotFound)

		m.setVisibility(m.origin, api.Public)
		resync(m.copy)
		m.copy.Anonymous().Get(archive).Refused(api.CodeNotFound)
	})
	t.Run("on a hub that needs a token for every read", func(t *testing.T) {
		m := startMirrors(t, func(config *hub.Config) { config.RequireAuth = true })
		m.origin.PublishFiles("acme", notes("notes", "One."), "version=1.0.0")
		m.allow(api.ScopeRead)
		assert.Equal(t, []string{"acme/notes published 1.0.0"}, m.follow())
		m.copy.Anonymous().Get(archive).Refused(api.CodeNotFound)
	})
	t.Run("later, with no credential", func(t *testing.T) {
		m := start(t)
		m.follow()
		m.copy.Anonymous().Get(archive).Want(http.StatusOK)
		m.setVisibility(m.origin, api.Private)
		m.copy.Post(sourcePath+"/sync", nil).Refused(api.CodeSourceFailed)
		m.copy.Anonymous().Get(archive).Refused(api.CodeNotFound)
	})
	t.Run("later, by asking for a token, which a bad credential alone does not show", func(t *testing.T) {
		m := start(t)
		m.follow()
		_, err := m.copy.Client.SetCredential(t.Context(), "acme", api.CredentialRequest{Origin: m.proxy.URL, Value: "Bearer revoked"})
		require.NoError(t, err)
		m.copy.Post(sourcePath+"/sync", nil).Refused(api.CodeSourceFailed)
		m.copy.Anonymous().Get(archive).Want(http.StatusOK)

		m.replica.Store(m.origin.Join(func(config *hub.Config) { config.RequireAuth = true }))
		assert.Equal(t, api.ReasonUnauthorized, m.copy.Post(sourcePath+"/sync", nil).Refused(api.CodeSourceFailed).Reason)
		m.copy.Anonymous().Get(archive).Refused(api.CodeNotFound)
	})
	t.Run("later, in a namespace that others use", func(t *testing.T) {
		m := start(t)
		m.allow(api.ScopeRead)
		m.follow()
		m.copy.Publish(hubtest.Manifest("acme/own"))
		m.setVisibility(m.origin, api.Private)
		m.origin.PublishFiles("acme", notes("secret", "Two."), "version=1.0.0")
		assert.Equal(t, []string{"acme/notes held", "skipped"}, resync(m.copy))
		m.copy.Anonymous().Get(archive).Refused(api.CodeVersionHeld)
		m.copy.Anonymous().Get("/v1/skills/acme/own").Want(http.StatusOK)

		m.setVisibility(m.copy, api.Private)
		assert.Equal(t, []string{"acme/notes published 1.0.0", "acme/secret published 1.0.0"}, resync(m.copy))
		m.requireSame("acme/notes")
	})
}

func TestAMirrorThatFailsChangesNothing(t *testing.T) {
	m := startMirrors(t)
	m.origin.PublishFiles("acme", notes("first", "One."), "version=1.0.0")
	m.follow()
	yank(t, m.origin, "first", "1.0.0", true)
	m.origin.PublishFiles("acme", notes("second", "Two."), "version=1.0.0")
	m.origin.PublishFiles("acme", notes("third", "Three."), "version=1.0.0")
	m.origin.Publish(hubtest.Manifest("acme/zebra"))
	fails := func(reason string) {
		t.Helper()
		assert.Equal(t, reason, m.copy.Post(sourcePath+"/sync", nil).Refused(api.CodeSourceFailed).Reason)
		assert.Equal(t, "1.0.0", m.copy.Skill("acme/first").Version)
		assert.Len(t, hubtest.Items[api.Skill](m.copy.Caller, "/v1/skills"), 1)
	}
	for suffix, reason := range map[string]string{
		"/third/versions/1.0.0/archive": api.ReasonDigestMismatch, "/manifest": api.ReasonDigestMismatch, "/versions": api.ReasonNotProtocol,
	} {
		m.corrupt.Store(suffix)
		fails(reason)
	}
	m.proxy.Close()
	fails(api.ReasonUnreachable)

	rebuilt := hubtest.Start(t)
	rebuilt.PublishFiles("acme", notes("first", "Other words."), "version=1.0.0")
	refusal := m.copy.Put(sourcePath, api.SourceSettings{Type: api.SourceHub, URL: rebuilt.URL + "/s/acme"}).Refused(api.CodeSourceFailed)
	assert.Equal(t, api.ReasonDigestMismatch, refusal.Reason)

	for pointer, settings := range map[string]api.SourceSettings{
		"/url":        {URL: m.origin.URL},
		"/include":    {URL: m.origin.URL + "/s/acme", Include: []string{"tag:pets"}},
		"/timeout_ms": {URL: m.origin.URL + "/s/acme", TimeoutMS: 5},
	} {
		settings.Type = api.SourceHub
		m.copy.Put(sourcePath, settings).Refused(api.CodeInvalidRequest, pointer)
	}
}

func newSigner(t *testing.T, hubs ...*hubtest.Hub) ssh.Signer {
	t.Helper()
	_, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	signer, err := ssh.NewSignerFromKey(private)
	require.NoError(t, err)
	for _, h := range hubs {
		trust(t, h, signer)
	}
	return signer
}

func trust(t *testing.T, h *hubtest.Hub, signer ssh.Signer) {
	t.Helper()
	_, err := h.Client.AddKey(t.Context(), "acme", string(ssh.MarshalAuthorizedKey(signer.PublicKey())))
	require.NoError(t, err)
}

// sign publishes a package again, with a signature.
func (m *mirrors) sign(signer ssh.Signer, name, body string) {
	document, err := m.origin.Client.Manifest(m.t.Context(), "acme", name, "1.0.0")
	require.NoError(m.t, err)
	signed, err := signature.Sign(document, signer)
	require.NoError(m.t, err)
	options := api.PublishOptions{Namespace: "acme", Version: "1.0.0", Signature: signed}
	_, err = m.origin.Client.Publish(m.t.Context(), hubtest.Zip(notes(name, body)), options)
	require.NoError(m.t, err)
}

func TestAMirrorRunsThisHubsChecksAndSaysWhatItSkips(t *testing.T) {
	m := startMirrors(t)
	for _, name := range []string{"plain", "signed", "taken"} {
		m.origin.PublishFiles("acme", notes(name, "One."), "version=1.0.0")
	}
	signer := newSigner(t, m.origin)
	m.sign(signer, "signed", "One.")
	m.origin.PublishFiles("acme", notes("held", hubtest.HiddenText), "version=1.0.0")
	m.origin.PublishFiles("acme", notes("released", hubtest.HiddenText), "version=1.0.0")
	_, err := m.origin.Client.Release(t.Context(), "acme", "released", "1.0.0")
	require.NoError(t, err)
	dead := hubtest.NewEndpoint(t)
	m.origin.Publish(hubtest.Manifest("acme/dead").With("endpoint", dead.URL))
	dead.Close()
	m.origin.Publish(hubtest.Manifest("acme/guarded").With("category", "dangerous").With("endpoint", m.origin.Endpoint.URL))
	server := mcptest.Start(t, mcptest.Sessions)
	server.Echo("ping", "Says pong.", `{"type":"object"}`)
	m.origin.Put(sourcePath, follow(server)).Want(http.StatusOK)
	m.copy.PublishFiles("acme", notes("taken", "Mine."), "version=2.0.0")

	got := outcomes(m.copy.Put(sourcePath, m.settings("acme")))
	for name, want := range map[string]string{
		"plain": "published: new", "signed": "skipped: it is signed by", "taken": "skipped: acme/taken is not this source's",
		"held": "skipped: the origin holds it", "released": "held: the scan found", "dead": "refused the connection",
		"guarded": "skipped: the origin hides its endpoint", "ping": "skipped: it is an imported tool",
	} {
		assert.Contains(t, got[name], want, name)
	}

	trust(t, m.copy, signer)
	m.allow(api.ScopePublish)
	m.sign(signer, "plain", "One.")
	m.downloads.Store(0)
	got = outcomes(m.copy.Post(sourcePath+"/sync", nil))
	assert.Equal(t, "published: new", got["guarded"])
	assert.EqualValues(t, 1, m.downloads.Load(), "a new signature needs no download")
	m.requireSame("acme/signed")
	m.requireSame("acme/plain")

	const elsewhere = "/v1/namespaces/other/sources/tools"
	m.origin.PublishFiles("acme", notes("unsigned", "One."), "version=1.0.0")
	_, err = m.copy.Client.SetStorageQuota(t.Context(), "other", 1)
	require.NoError(t, err)
	got = outcomes(m.copy.Put(elsewhere, m.settings("acme")))
	assert.Contains(t, got["signed"], "its signature covers the name acme/signed")
	assert.Contains(t, got["dead"], "its manifest names the namespace acme")
	assert.Contains(t, got["unsigned"], "over its storage quota")
	m.downloads.Store(0)
	assert.Equal(t, got, outcomes(m.copy.Post(elsewhere+"/sync", nil)))
	assert.Zero(t, m.downloads.Load(), "what was refused is not downloaded again")
	_, err = m.copy.Client.SetStorageQuota(t.Context(), "other", 1<<20)
	require.NoError(t, err)
	assert.Equal(t, "published: new", outcomes(m.copy.Post(elsewhere+"/sync", nil))["unsigned"])
	assert.Equal(t, "unchanged: ", outcomes(m.copy.Post(elsewhere+"/sync", nil))["unsigned"])
}

func TestAMirrorHonoursTheSettingsOfEverySource(t *testing.T) {
	m := startMirrors(t)
	m.origin.Publish(hubtest.Manifest("acme/rate"))
	m.origin.PublishFiles("acme", notes("notes", "One."), "version=1.0.0")
	settings := m.settings("acme")
	settings.Review, settings.Pinned = true, new(true)
	m.copy.Put(sourcePath, settings).Want(http.StatusOK)
	assert.True(t, m.copy.Skill("acme/rate").Pinned)

	m.origin.Publish(hubtest.Manifest("acme/rate@1.1.0"))
	assert.Equal(t, []string{"acme/rate held 1.1.0"}, resync(m.copy))
	assert.Equal(t, "1.0.0", m.copy.Skill("acme/rate").Version)
	released, err := m.copy.Client.Release(t.Context(), "acme", "rate", "1.1.0")
	require.NoError(t, err)
	assert.True(t, released.Current)
	assert.NotEqual(t, api.SmokeNone, released.Smoke.Level)

	settings.Exclude = []string{"no*"}
	assert.Equal(t, []string{"acme/notes deprecated 1.0.0"}, changes(m.copy.Put(sourcePath, settings)))
	settings.Exclude = nil
	assert.Equal(t, []string{"acme/notes published 1.0.0"}, changes(m.copy.Put(sourcePath, settings)))
	assert.Equal(t, api.StateActive, m.copy.Skill("acme/notes").State)

	m.copy.Delete(sourcePath).Want(http.StatusNoContent)
	rate := m.copy.Skill("acme/rate")
	assert.Equal(t, []any{api.StateDeprecated, false}, []any{rate.State, rate.Pinned})
}
