package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"skillshub/api/client"
)

const defaultURL = "http://127.0.0.1:8080"

// AdminTokenFile is the file in the data folder where a local hub saves its admin token.
const AdminTokenFile = "admin-token"

// hubFlags belong to every command that calls a hub: which hub, with which token, and how to print its answer.
type hubFlags struct {
	formatFlags
	URL     string `group:"Hub" default:"${hub_url}" help:"The hub's address."`
	Token   string `group:"Hub" help:"A bearer token. For a hub on this machine, the default is its admin token."`
	DataDir string `group:"Hub" default:"${data_dir}" placeholder:"DIR" help:"Where a hub on this machine keeps its admin token."`
}

func (h hubFlags) connect(out *Output, options ...client.Option) *client.Client {
	address, token := cmp.Or(strings.TrimSpace(h.URL), defaultURL), h.Token
	if token == "" && h.DataDir != "" && isLoopback(address) {
		saved, err := os.ReadFile(filepath.Join(kong.ExpandPath(h.DataDir), AdminTokenFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			out.note("calling with no token: %s", err)
		}
		token = string(saved)
	}
	return client.New(address, token, options...)
}

// connectPatiently waits out rate limits. It is for commands that make many requests.
func (h hubFlags) connectPatiently(out *Output) *client.Client {
	const retries, longestWait = 100, 15 * time.Minute
	return h.connect(out, client.WithRetries(retries), client.WithPatience(longestWait, func(pause time.Duration) {
		if pause >= 2*time.Second {
			out.note("the hub is limiting requests: waiting %s", pause.Round(time.Second))
		}
	}))
}

func checkLimit(limit int) error {
	if limit < 1 {
		return fmt.Errorf("--limit is %d: give 1 or more", limit)
	}
	return nil
}

// collectUpTo reads a list until it has limit items, or to its end if limit is 0. An empty result prints as [], not null.
func collectUpTo[T any](list iter.Seq2[T, error], limit int) ([]T, error) {
	items := []T{}
	for item, err := range list {
		if err != nil {
			return nil, err
		}
		if items = append(items, item); len(items) == limit {
			break
		}
	}
	return items, nil
}

// isLoopback keeps the saved admin token from leaving this machine.
func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(parsed.Hostname())
	return parsed.Hostname() == "localhost" || (err == nil && ip.IsLoopback())
}
