package huggingface

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const commit = "0123456789abcdef0123456789abcdef01234567"

var weights = strings.Repeat("weights!", 1<<18)

// newHub answers as Hugging Face does: a small file directly, and a large one by a redirect to store.
// The large one is served only at the commit, so fetching it shows that the commit was pinned.
func newHub(t *testing.T, store http.HandlerFunc) Settings {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/acme/tiny/resolve/{revision}/sub/small.txt", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("Etag", `W/"ce013625030ba8dba906f756967f9e9ca394464a"`) // from git hash-object
		fmt.Fprint(w, "hello\n")
	})
	mux.HandleFunc("/acme/tiny/resolve/"+commit+"/large.bin", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(weights))))
		http.Redirect(w, r, "/store", http.StatusFound)
	})
	mux.HandleFunc("/store", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
		w.Header().Set("Etag", `"opaque"`)
		store(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return Settings{Endpoint: server.URL, Token: "secret", CacheDir: t.TempDir(), IdleTimeout: time.Minute}
}

func send(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

// fetch gets both files and returns the large one's content.
func fetch(t *testing.T, settings Settings) (string, error) {
	t.Helper()
	repository := NewRepository(settings, "acme/tiny")
	if _, err := repository.File(t.Context(), "sub/small.txt"); err != nil {
		return "", err
	}
	path, err := repository.File(t.Context(), "large.bin")
	if err != nil {
		return "", err
	}
	content, err := os.ReadFile(path)
	return string(content), err
}

func TestReplicasDownloadOnceAndThenWorkOffline(t *testing.T) {
	t.Parallel()
	var downloads atomic.Int32
	settings := newHub(t, func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		fmt.Fprint(w, weights)
	})
	var progress strings.Builder
	settings.Progress = &progress
	var replicas sync.WaitGroup
	for range 4 {
		replicas.Go(func() {
			content, err := fetch(t, settings)
			assert.NoError(t, err)
			assert.Len(t, content, len(weights))
		})
	}
	replicas.Wait()
	assert.EqualValues(t, 1, downloads.Load())
	assert.Contains(t, progress.String(), "large.bin 100%")
	assert.FileExists(t, filepath.Join(settings.CacheDir, "models--acme--tiny", "snapshots", commit, "sub", "small.txt"))

	settings.Offline = true
	_, err := fetch(t, settings)
	assert.NoError(t, err)
}

func TestFailedDownloadIsNotCachedAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	for want, store := range map[string]http.HandlerFunc{
		"checksum":       send(strings.ToUpper(weights)),
		"unexpected EOF": send(weights[:100]),
		"answered 503":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		settings := newHub(t, store)
		_, err := fetch(t, settings)
		assert.ErrorContains(t, err, want)
		assert.NoFileExists(t, filepath.Join(settings.CacheDir, "models--acme--tiny", "snapshots", commit, "large.bin"))

		settings.Endpoint = newHub(t, send(weights)).Endpoint
		content, err := fetch(t, settings)
		require.NoError(t, err)
		assert.Equal(t, sha256.Sum256([]byte(weights)), sha256.Sum256([]byte(content)))
	}
}

func TestSilentHubIsGivenUp(t *testing.T) {
	t.Parallel()
	settings := newHub(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, weights[:1<<16])
		<-r.Context().Done()
	})
	settings.IdleTimeout = 200 * time.Millisecond
	_, err := fetch(t, settings)
	assert.ErrorContains(t, err, "HF_HUB_DOWNLOAD_TIMEOUT")
}

func TestRefusalsNameTheFix(t *testing.T) {
	t.Parallel()
	settings := newHub(t, send(weights))
	_, err := NewRepository(settings, "acme/typo").File(t.Context(), "config.json")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = NewRepository(settings, "acme/tiny").File(t.Context(), "../config.json")
	assert.ErrorContains(t, err, "not a path inside a model")

	settings.Token = ""
	_, err = fetch(t, settings)
	assert.ErrorContains(t, err, "set HF_TOKEN")
	settings.Offline = true
	_, err = fetch(t, settings)
	assert.ErrorContains(t, err, "unset HF_HUB_OFFLINE")
}

// cutting serves ranges as the hub's store does, and drops the connection after limit bytes.
func cutting(limit int, ranges chan<- string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ranges <- r.Header.Get("Range")
		whole := httptest.NewRecorder()
		http.ServeContent(whole, r, "", time.Time{}, strings.NewReader(weights))
		maps.Copy(w.Header(), whole.Header())
		w.WriteHeader(whole.Code)
		fmt.Fprintf(w, "%s", whole.Body.Next(limit))
	}
}

func TestCutDownloadIsResumed(t *testing.T) {
	t.Parallel()
	ranges := make(chan string, 10)
	content, err := fetch(t, newHub(t, cutting(900_000, ranges)))
	require.NoError(t, err)
	assert.Len(t, content, len(weights))
	assert.Equal(t, []string{"", "bytes=900000-", "bytes=1800000-"}, []string{<-ranges, <-ranges, <-ranges})
}

func TestNextStartResumesADownload(t *testing.T) {
	t.Parallel()
	for name, kept := range map[string]int{"a part": 1000, "all of it": len(weights)} {
		ranges := make(chan string, 10)
		settings := newHub(t, cutting(len(weights), ranges))
		dir := filepath.Join(settings.CacheDir, "models--acme--tiny")
		partial := filepath.Join(dir, fmt.Sprintf("%x.incomplete", sha256.Sum256([]byte(weights))))
		require.NoError(t, os.MkdirAll(dir, 0o700))
		require.NoError(t, os.WriteFile(partial, []byte(weights[:kept]), 0o600))

		_, err := fetch(t, settings)
		require.NoError(t, err, name)
		assert.Equal(t, fmt.Sprintf("bytes=%d-", kept), <-ranges, name)
		assert.NoFileExists(t, partial, name)
	}
}
