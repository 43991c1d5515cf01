package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/cgi" //nolint:gosec // the flaw was in Go 1.6
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
)

const syncedPackages = 20

type syncCommand struct{}

// measure has one hub follow a repository, and another mirror the first.
func (*syncCommand) measure(ctx context.Context, lab *lab) (report, error) {
	upstream, err := repository(ctx, filepath.Join(lab.dir, "skills"))
	if err != nil {
		return nil, err
	}
	rows := table{{"Source", "Downloads at first", "With nothing new", "Target", "Result"}}
	for _, source := range []struct{ kind, path string }{{"git", "/skills"}, {"hub", "/s/" + namespace}} {
		hub, err := lab.startHub(ctx, "")
		if err != nil {
			return nil, err
		}
		first, second, err := hub.syncTwice(ctx, source.kind, source.path, upstream)
		if err != nil {
			return nil, err
		}
		rows.add(source.kind, fmt.Sprint(first), fmt.Sprint(second), "0", verdict(second == 0))
		address, err := url.Parse(hub.url)
		if err != nil {
			return nil, err
		}
		upstream = reverseProxy(address)
	}
	return report{rows.String(), fmt.Sprint(syncedPackages, " packages.")}, nil
}

// syncTwice returns the packs or archives that each sync asked upstream for.
func (h *hub) syncTwice(ctx context.Context, kind, path string, upstream http.Handler) (first, second int64, err error) {
	var downloads atomic.Int64
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/git-upload-pack") || strings.HasSuffix(r.URL.Path, "/archive") {
			downloads.Add(1)
		}
		upstream.ServeHTTP(w, r)
	}))
	defer counter.Close()
	reply, err := h.putSource(ctx, kind, map[string]any{"type": kind, "url": counter.URL + path})
	if err != nil {
		return 0, 0, err
	}
	if first = downloads.Swap(0); first == 0 || len(reply.versioned()) != syncedPackages {
		return 0, 0, fmt.Errorf("the %s source did not download %d packages: %v", kind, syncedPackages, reply.Changes)
	}
	_, err = h.sync(ctx, call{method: http.MethodPost, path: sourcePath(kind) + "/sync"})
	return first, downloads.Load(), err
}

// repository commits the packages in dir, and returns git's own backend for it.
func repository(ctx context.Context, dir string) (http.Handler, error) {
	for i := range syncedPackages {
		name := fmt.Sprint("notes-", i)
		if err := os.MkdirAll(filepath.Join(dir, name), 0o700); err != nil {
			return nil, err
		}
		page := "---\nname: " + name + "\ndescription: Takes the notes of a meeting.\n---\nList what was decided.\n"
		if err := os.WriteFile(filepath.Join(dir, name, "SKILL.md"), []byte(page), 0o600); err != nil {
			return nil, err
		}
	}
	env := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_PROJECT_ROOT=" + filepath.Dir(dir), "GIT_HTTP_EXPORT_ALL=1"}
	var git *exec.Cmd
	for _, args := range []string{"init", "add --all", "-c user.name=bench -c user.email=bench@example.com commit --message=skills"} {
		git = exec.CommandContext(ctx, "git", strings.Fields(args)...) //nolint:gosec // the arguments are fixed
		git.Dir, git.Env = dir, env
		if output, err := git.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("git %s: %w: %s", args, err, output)
		}
	}
	return &cgi.Handler{Path: git.Path, Args: []string{"http-backend"}, Env: env}, nil
}
