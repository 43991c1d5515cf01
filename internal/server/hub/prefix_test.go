package hub_test

import (
	"bytes"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/api/client"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

// proxied is a browser that reaches a hub through a proxy, which serves nothing outside the prefix.
type proxied struct {
	t       *testing.T
	hub     *hubtest.Hub
	url     string
	browser *http.Client
}

func behindProxy(t *testing.T, prefix string, strip bool, options ...hubtest.Option) proxied {
	t.Helper()
	routes := http.NewServeMux()
	proxy := httptest.NewServer(routes)
	t.Cleanup(proxy.Close)
	h := hubtest.Start(t, append(options, func(c *hub.Config) { c.PublicURL = proxy.URL + prefix + "/" })...)
	// hubtest's own server checks paths against the API's, which have no prefix.
	plain := httptest.NewServer(h.Replica.API)
	t.Cleanup(plain.Close)
	target, err := url.Parse(plain.URL)
	require.NoError(t, err)
	var forward http.Handler = httputil.NewSingleHostReverseProxy(target)
	if strip {
		forward = http.StripPrefix(prefix, forward)
	}
	routes.Handle(prefix+"/", forward)
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	return proxied{t, h, proxy.URL + prefix, &http.Client{Jar: jar}}
}

// answered is a response whose body has been read and closed.
type answered struct{ *http.Response }

// send requires success, after any redirects.
func (p proxied) send(method, address, body string, header ...string) (answered, string) {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.t.Context(), method, address, strings.NewReader(body))
	require.NoError(p.t, err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := p.browser.Do(request)
	require.NoError(p.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(p.t, err)
	require.Less(p.t, response.StatusCode, 300, "%s: %.300s", response.Request.URL, content)
	return answered{response}, string(content)
}

func (p proxied) get(address string) string {
	p.t.Helper()
	_, body := p.send(http.MethodGet, address, "")
	return body
}

var localURL = regexp.MustCompile(`([a-z-]+)="(/[^"#]*)`)

// crawl gets every page and asset that the home page leads to, and returns their URLs.
func (p proxied) crawl() map[string]bool {
	seen := map[string]bool{}
	for queue := []string{p.url + "/"}; len(queue) > 0; queue = queue[1:] {
		response, page := p.send(http.MethodGet, queue[0], "")
		if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
			continue
		}
		for _, match := range localURL.FindAllStringSubmatch(page, -1) {
			if attribute := match[1]; !slices.Contains([]string{"value", "placeholder", "aria-keyshortcuts"}, attribute) {
				link := "http://" + response.Request.URL.Host + html.UnescapeString(match[2])
				require.True(p.t, strings.HasPrefix(link, p.url+"/"), "%s has %s", queue[0], match[0])
				if attribute != "action" && !seen[link] {
					seen[link], queue = true, append(queue, link)
				}
			}
		}
	}
	return seen
}

func TestEveryFrontWorksUnderAPathPrefix(t *testing.T) {
	t.Parallel()
	for prefix, strip := range map[string]bool{"/hub": true, "/skills": true, "/tools/hub": false} {
		t.Run(prefix[1:], func(t *testing.T) {
			t.Parallel()
			p := behindProxy(t, prefix, strip)
			p.hub.Publish(hubtest.Manifest("team/echo"))
			files := map[string]string{"SKILL.md": hubtest.SkillMD("sky", "Tells the weather.", "See [more](more.md), `<a href=\"/x\">`."), "more.md": "More."}
			published, _ := p.send(http.MethodPost, p.url+"/v1/skills?namespace=team", string(hubtest.Zip(files)), "Authorization", "Bearer "+p.hub.Token)
			location, err := published.Location()
			require.NoError(t, err)
			assert.Contains(t, p.get(location.String()), "more.md")
			assert.Contains(t, p.get(p.url+"/openapi.yaml"), "- url: "+prefix+"/\n")
			assert.NotContains(t, p.get(p.url+"/skills/team/sky"), prefix+"/x", "a publisher's text is not a link")

			asked, _ := p.send(http.MethodGet, p.url+"/operate/tokens", "")
			form := url.Values{"token": {p.hub.Token}, "next": {asked.Request.URL.Query().Get("next")}}
			signedIn, _ := p.send(http.MethodPost, p.url+"/signin", form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
			assert.Equal(t, p.url+"/operate/tokens", signedIn.Request.URL.String())
			assert.Empty(t, p.browser.Jar.Cookies(&url.URL{Scheme: "http", Host: location.Host, Path: "/other"}), "the host's other sites get no session")
			seen := p.crawl()
			assert.True(t, seen[p.url+"/operate/hooks"] && seen[p.url+"/skills/team/sky/versions/0.1.0/files/more.md"], seen)
			_, home := p.send(http.MethodPost, p.url+"/signout", "")
			assert.Contains(t, home, "Sign in")

			index, _ := url.Parse(p.url + "/s/team/.well-known/agent-skills/index.json")
			archive, err := index.Parse(gjson.Get(p.get(index.String()), "skills.0.url").Str)
			require.NoError(t, err)
			assert.Contains(t, p.get(archive.String()), "More.")
			assert.Contains(t, p.get(gjson.Get(p.get(p.url+"/s/team/marketplace.json"), "plugins.0.source.url").Str), "More.")
			registry := gjson.Get(p.get(p.url+"/.well-known/clawhub.json"), "apiBase").Str
			assert.Contains(t, p.get(registry+"/api/v1/search?q=weather"), "sky")
			_, tools := p.send(http.MethodPost, p.url+"/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`,
				"Content-Type", "application/json", "Accept", "application/json, text/event-stream")
			assert.Contains(t, tools, "inputSchema")
			zipped, err := client.New(p.url, "").Archive(t.Context(), "team", "sky", "0.1.0")
			require.NoError(t, err)
			assert.True(t, bytes.Contains(zipped, []byte("More.")))
		})
	}
}
