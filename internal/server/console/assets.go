package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

//go:embed assets
var assetFiles embed.FS

type asset struct {
	content []byte
	hash    string
}

var assets = sync.OnceValue(func() map[string]asset {
	// Reading embedded files cannot fail.
	entries, _ := assetFiles.ReadDir("assets")
	all := map[string]asset{}
	for _, entry := range entries {
		content, _ := assetFiles.ReadFile("assets/" + entry.Name())
		all[entry.Name()] = asset{content, fmt.Sprintf("%.6x", sha256.Sum256(content))}
	}
	return all
})

// assetURL includes the content's hash, so that browsers can cache the asset forever.
func assetURL(name string) (string, error) {
	found, ok := assets()[name]
	if !ok {
		return "", fmt.Errorf("there is no asset %q", name)
	}
	return "/assets/" + name + "?v=" + found.hash, nil
}

func serveAsset(w http.ResponseWriter, r *http.Request, _ access.Caller) error {
	name := chi.URLParam(r, "name")
	found, ok := assets()[name]
	if !ok {
		return api.Problemf(api.CodeNotFound, "the console has no file %.70q", name)
	}
	// During a rolling upgrade a page can ask a replica of another release, whose file must not be cached.
	if w.Header().Set("Cache-Control", "no-cache"); r.URL.Query().Get("v") == found.hash {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(found.content))
	return nil
}
