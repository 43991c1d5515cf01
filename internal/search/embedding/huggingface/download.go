package huggingface

import (
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // the hub names small files by their Git hash
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
)

// download runs under the repository's lock.
func (r *Repository) download(ctx context.Context, file string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idle := time.AfterFunc(r.settings.IdleTimeout, func() {
		cancel(fmt.Errorf("the model hub sent nothing for %s; try again, or raise HF_HUB_DOWNLOAD_TIMEOUT", r.settings.IdleTimeout))
	})
	defer idle.Stop()

	etag, err := r.fetchChecksum(ctx, file)
	if err != nil {
		return err
	}
	response, err := r.request(ctx, http.DefaultClient, http.MethodGet, file)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	// The name is fixed, so that what a killed process left is overwritten.
	partial, err := os.Create(filepath.Join(r.dir, ".incomplete"))
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	sink := io.MultiWriter(partial, watchdog{idle, r.settings.IdleTimeout}, r.bar(file, response.ContentLength))
	size, err := io.Copy(sink, response.Body)
	if err != nil {
		return err
	}
	if err := verify(io.NewSectionReader(partial, 0, size), etag); err != nil {
		return err
	}
	if err := errors.Join(partial.Sync(), partial.Close(), os.MkdirAll(filepath.Dir(r.path(file)), folderMode)); err != nil {
		return err
	}
	return os.Rename(partial.Name(), r.path(file))
}

// fetchChecksum returns a file's checksum, and pins the commit if none is known.
// It takes a HEAD request, because some mirrors describe a file in no other reply.
func (r *Repository) fetchChecksum(ctx context.Context, file string) (etag string, err error) {
	// A large file's checksum is in the hub's redirect, and not in the reply of the store that it points to.
	client := &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.Response.Header.Get("X-Linked-Etag") != "" || len(via) >= 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := r.request(ctx, client, http.MethodHead, file)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if r.commit == "" {
		err = r.pin(response.Header.Get("X-Repo-Commit"))
	}
	return cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("Etag")), err
}

func (r *Repository) request(ctx context.Context, client *http.Client, method, file string) (*http.Response, error) {
	path := url.URL{Path: "/" + r.name + "/resolve/" + cmp.Or(r.commit, "main") + "/" + file}
	request, err := http.NewRequestWithContext(ctx, method, r.settings.Endpoint+path.EscapedPath(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity") // keeps the length, for the bar
	if r.settings.Token != "" {
		request.Header.Set("Authorization", "Bearer "+r.settings.Token)
	}
	response, err := client.Do(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	response.Body.Close()
	switch response.StatusCode {
	case http.StatusNotFound:
		return nil, fmt.Errorf("the model hub answered 404; check the model's name: %w", fs.ErrNotExist)
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("the model hub answered %d; check the model's name, and set HF_TOKEN if it is private or gated", response.StatusCode)
	default:
		return nil, fmt.Errorf("the model hub answered %d; try again later", response.StatusCode)
	}
}

// verify checks an ETag, which is the SHA-256 of a large file and the Git hash of a small one.
func verify(content *io.SectionReader, etag string) error {
	want := strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	hash := sha256.New()
	if len(want) == 2*sha1.Size {
		hash = sha1.New() //nolint:gosec // see the import
		fmt.Fprintf(hash, "blob %d\x00", content.Size())
	}
	if _, err := io.Copy(hash, content); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("its checksum is %s, but the model hub announced %q; try again", got, want)
	}
	return nil
}

func (r *Repository) bar(file string, size int64) io.Writer {
	out := r.settings.Progress
	if out == nil || size < 1<<20 {
		return io.Discard
	}
	return progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(out),
		progressbar.OptionSetDescription("Downloading "+file),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(15),
		progressbar.OptionThrottle(250*time.Millisecond),
		progressbar.OptionOnCompletion(func() { fmt.Fprintln(out) }),
	)
}

// watchdog resets its timer whenever bytes arrive.
type watchdog struct {
	timer   *time.Timer
	timeout time.Duration
}

func (w watchdog) Write(p []byte) (int, error) {
	w.timer.Reset(w.timeout)
	return len(p), nil
}
