package gitrepo

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/testkit/gittest"
)

// remote may reach 127.0.0.1 alone.
func remote(t *testing.T, address string) *Remote {
	t.Helper()
	client := outbound.New(outbound.NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}))
	t.Cleanup(client.Close)
	return &Remote{
		Client: client, URL: address, Identity: func(string) (outbound.Identity, error) { return outbound.Identity{}, nil },
		Limits: Limits{Download: 1 << 20, Unpacked: 2 << 20, Objects: 50, Timeout: time.Minute},
	}
}

func fetch(t *testing.T, r *Remote, ref string) (*Tree, error) {
	t.Helper()
	head, err := r.Resolve(t.Context(), ref)
	if err != nil {
		return nil, err
	}
	return r.Fetch(t.Context(), head)
}

func refusal(t *testing.T, r *Remote, ref string) string {
	t.Helper()
	_, err := fetch(t, r, ref)
	var failure *outbound.Failure
	require.ErrorAs(t, err, &failure)
	return failure.Reason + ": " + failure.Message
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func redirectTo(t *testing.T, origin string) string {
	t.Helper()
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, origin+r.RequestURI, http.StatusFound)
	})
}

func TestARefIsABranchATagOrACommit(t *testing.T) {
	t.Parallel()
	repo := gittest.Start(t)
	r := remote(t, repo.URL+"/")
	assert.Contains(t, refusal(t, r, ""), "not_found: the repository is empty")

	first := repo.Commit(map[string]string{"file": "first"})
	repo.Commit(map[string]string{"file": "tagged"})
	repo.Git("tag", "--annotate", "--message=v1", "v1")
	repo.Git("tag", "light")
	repo.Commit(map[string]string{"file": "branch"})
	repo.Git("branch", "release/2")
	repo.Commit(map[string]string{"file": "latest"})
	for ref, want := range map[string]string{
		"": "latest", "HEAD": "latest", "refs/heads/main": "latest", "release/2": "branch", "v1": "tagged", "light": "tagged", first: "first",
	} {
		tree, err := fetch(t, r, ref)
		require.NoError(t, err, ref)
		content, err := fs.ReadFile(tree.Folder("."), "file")
		require.NoError(t, err)
		assert.Equal(t, want, string(content), ref)
	}
	assert.Contains(t, refusal(t, r, first[:8]), "all 40 digits")
	assert.Contains(t, refusal(t, r, strings.Repeat("a", 40)), "not_found: the repository did not send")
}

func TestOnlyTheLastCommitCountsTowardsTheLimits(t *testing.T) {
	t.Parallel()
	repo := gittest.Start(t)
	noise := make([]byte, 1<<20+1)
	_, _ = rand.Read(noise)
	many, copies, similar, alike := map[string]string{}, map[string]string{}, map[string]string{}, map[string]string{}
	for i := range 60 {
		many[fmt.Sprint("big/", i)], alike[fmt.Sprint("big/", i)] = fmt.Sprint(i), "same"
	}
	for i := range 5 {
		copies[fmt.Sprint("big/", i)], similar[fmt.Sprint("big/", i)] = string(noise[:500<<10]), fmt.Sprint(string(noise[:500<<10]), i)
	}
	for name, c := range map[string]struct {
		files map[string]string
		limit string
	}{
		"noise":        {map[string]string{"big/file": string(noise)}, "1 MiB to download"},
		"compressible": {map[string]string{"big/file": strings.Repeat("a", 3<<20)}, "2 MiB unpacked"},
		"deltas":       {similar, "2 MiB unpacked"},
		"copies":       {copies, "2 MiB unpacked"},
		"objects":      {many, "50 objects"},
		"files":        {alike, "50 files and folders"},
	} {
		repo.Commit(c.files)
		assert.Contains(t, refusal(t, remote(t, repo.URL), ""), "too_large: the repository is over the limit of "+c.limit, name)
		repo.Commit(map[string]string{"big": ""})
	}
	_, err := fetch(t, remote(t, repo.URL), "")
	assert.NoError(t, err)
}

func TestARedirectIsGuardedAndCarriesOnlyItsOwnCredential(t *testing.T) {
	t.Parallel()
	repo := gittest.Start(t)
	repo.Commit(map[string]string{"file": "text"})
	repo.Authorization.Store(new("Basic c2VjcmV0"))
	moved := redirectTo(t, repo.Origin)
	withCredentialFor := func(origin string) *Remote {
		r := remote(t, moved+"/skills")
		r.Identity = func(url string) (identity outbound.Identity, _ error) {
			if strings.HasPrefix(url, origin+"/") {
				identity = outbound.Identity{Header: "Authorization", Value: "Basic c2VjcmV0"}
			}
			return identity, nil
		}
		return r
	}
	assert.Contains(t, refusal(t, withCredentialFor(moved), ""), "unauthorized")
	_, err := fetch(t, withCredentialFor(repo.Origin), "")
	require.NoError(t, err)

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.2:0")
	require.NoError(t, err)
	defer listener.Close()
	assert.Contains(t, refusal(t, remote(t, redirectTo(t, "http://"+listener.Addr().String())), ""), api.ReasonBlockedAddress)
}

func TestWhatIsNotARepositoryIsNamedAndNeverQuoted(t *testing.T) {
	t.Parallel()
	repo := gittest.Start(t)
	repo.Commit(map[string]string{"file": "text"})
	origin, err := url.Parse(repo.Origin)
	require.NoError(t, err)
	damaging := serve(t, func(w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		httputil.NewSingleHostReverseProxy(origin).ServeHTTP(reply, r)
		w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
		_, _ = w.Write(bytes.Replace(reply.Body.Bytes(), []byte("PACK\x00\x00\x00\x02\x00\x00\x00\x03"), []byte("PACK\x00\x00\x00\x02\x00\x00\x00\x04"), 1))
	})
	for address, want := range map[string]string{
		repo.Origin + "/other": "not_found",
		damaging + "/skills":   "damaged",
		redirectTo(t, ""):      "redirects 5 times",
		serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("a private page")) }):          "smart HTTP",
		serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/private", http.StatusFound) }): "sign in",
	} {
		got := refusal(t, remote(t, address), "")
		assert.Contains(t, got, want)
		assert.NotContains(t, got, "private page")
	}
	slow := remote(t, serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	slow.Limits.Timeout = 50 * time.Millisecond
	assert.Contains(t, refusal(t, slow, ""), "timeout")
}

func TestLinksLeadOnlyToFoldersOfTheCommit(t *testing.T) {
	t.Parallel()
	repo := gittest.Start(t)
	for link, target := range map[string]string{"near": "a/b", "chain": "near", "up": "../skills/a", "absolute": repo.Folder, "loop": "loop", "file": "a/b/c"} {
		require.NoError(t, os.Symlink(target, filepath.Join(repo.Folder, link)))
	}
	repo.Commit(map[string]string{"a/b/c": "text", "a.txt": "sorted after a, though git puts it first"})
	tree, err := fetch(t, remote(t, repo.URL), "")
	require.NoError(t, err)
	for link, want := range map[string]string{"near": "a/b", "chain": "a/b", "up": "", "absolute": "", "loop": "", "file": ""} {
		got, err := tree.Follow(link)
		require.NoError(t, err)
		assert.Equal(t, want, got, link)
	}
}
