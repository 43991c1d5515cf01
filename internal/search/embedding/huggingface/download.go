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
	"regexp"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
)

var checksumPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// download runs under the repository's lock. What it has received stays on disk, for the next start to resume.
func (r *Repository) download(ctx context.Context, file string) error {
	checksum, err := r.fetchChecksum(ctx, file)
	if err != nil {
		return err
	}
	// The checksum names it, so that only the same content is ever appended.
	partial, err := os.OpenFile(filepath.Join(r.dir, checksum+".incomplete"), os.O_CREATE|os.O_RDWR|os.O_APPEND, fileMode)
	if err != nil {
		return err
	}
	defer partial.Close()
	size, err := r.complete(ctx, file, partial)
	if err != nil {
		return err
	}
	if err := verify(io.NewSectionReader(partial, 0, size), checksum); err != nil {
		return errors.Join(err, os.Remove(partial.Name()))
	}
	if err := errors.Join(partial.Sync(), partial.Close(), os.MkdirAll(filepath.Dir(r.path(file)), folderMode)); err != nil {
		return err
	}
	return os.Rename(partial.Name(), r.path(file))
}

// complete fetches the rest of a file, and tries again for as long as each try gets further. It returns the size.
func (r *Repository) complete(ctx context.Context, file string, partial *os.File) (int64, error) {
	size, err := partial.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, err
	}
	for {
		before := size
		if size, err = r.fetchFrom(ctx, file, partial, before); err == nil || size <= before {
			return size, err
		}
	}
}

// fetchFrom appends to a partial file of that size, and returns its new size.
func (r *Repository) fetchFrom(ctx context.Context, file string, partial *os.File, size int64) (int64, error) {
	ctx, idle, stop := r.watch(ctx)
	defer stop()
	request, err := r.newRequest(ctx, http.MethodGet, file)
	if err != nil {
		return size, err
	}
	if size > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", size))
	}
	response, err := ask(http.DefaultClient, request)
	if err != nil {
		return size, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusRequestedRangeNotSatisfiable:
		return size, nil // nothing is left
	case http.StatusOK: // a mirror may ignore the range
		if size, err = 0, partial.Truncate(0); err != nil {
			return size, err
		}
	}
	added, err := io.Copy(io.MultiWriter(partial, idle, r.bar(file, response.ContentLength)), response.Body)
	return size + added, err
}

// fetchChecksum returns a file's checksum, and pins the commit if none is known.
// It takes a HEAD request, because some mirrors describe a file in no other reply.
func (r *Repository) fetchChecksum(ctx context.Context, file string) (string, error) {
	ctx, _, stop := r.watch(ctx)
	defer stop()
	// A large file's checksum is in the hub's redirect, and not in the reply of the store that it points to.
	client := &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.Response.Header.Get("X-Linked-Etag") != "" || len(via) >= 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	request, err := r.newRequest(ctx, http.MethodHead, file)
	if err != nil {
		return "", err
	}
	response, err := ask(client, request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if r.commit == "" {
		if err := r.pin(response.Header.Get("X-Repo-Commit")); err != nil {
			return "", err
		}
	}
	etag := cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("Etag"))
	checksum := strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	if !checksumPattern.MatchString(checksum) {
		return "", fmt.Errorf("its ETag %.80q is not a checksum; check that HF_ENDPOINT is a Hugging Face hub", etag)
	}
	return checksum, nil
}

func (r *Repository) newRequest(ctx context.Context, method, file string) (*http.Request, error) {
	path := url.URL{Path: "/" + r.name + "/resolve/" + cmp.Or(r.commit, "main") + "/" + file}
	request, err := http.NewRequestWithContext(ctx, method, r.settings.Endpoint+path.EscapedPath(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity") // keeps the length, for the bar
	if r.settings.Token != "" {
		request.Header.Set("Authorization", "Bearer "+r.settings.Token)
	}
	return request, nil
}

// ask turns a refusal into an error that names the fix.
func ask(client *http.Client, request *http.Request) (*http.Response, error) {
	response, err := client.Do(request)
	if err != nil || response.StatusCode < http.StatusBadRequest || response.StatusCode == http.StatusRequestedRangeNotSatisfiable {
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

// verify checks a checksum, which is the SHA-256 of a large file and the Git hash of a small one.
func verify(content *io.SectionReader, want string) error {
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

// watch returns a context that ends once nothing has been written to the watchdog for the idle timeout.
func (r *Repository) watch(ctx context.Context) (_ context.Context, _ watchdog, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	timeout := r.settings.IdleTimeout
	timer := time.AfterFunc(timeout, func() {
		cancel(fmt.Errorf("the model hub sent nothing for %s; try again, or raise HF_HUB_DOWNLOAD_TIMEOUT", timeout))
	})
	return ctx, watchdog{timer, timeout}, func() {
		timer.Stop()
		cancel(nil)
	}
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
