package install

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
)

func TestWhatDoesNotMatchIsRefused(t *testing.T) {
	t.Parallel()
	id := skill.ID{Namespace: "a", Name: "todo"}
	genuine := &bundle.Bundle{Files: []bundle.File{{Path: "SKILL.md", Data: []byte("one")}}}
	other := &bundle.Bundle{Files: []bundle.File{{Path: "SKILL.md", Data: []byte("one"), Executable: true}}}
	for want, spoil := range map[string]func(*api.Version) *bundle.Bundle{
		"the archive of":    func(*api.Version) *bundle.Bundle { return other },
		"the files of":      func(v *api.Version) *bundle.Bundle { v.ArchiveDigest = bundle.Digest(other.Zip()); return other },
		"its list of files": func(v *api.Version) *bundle.Bundle { v.Files = other.Listing(); return genuine },
		"gave b/todo@1.0.0": func(v *api.Version) *bundle.Bundle { v.Namespace = "b"; return genuine },
		"signature":         func(v *api.Version) *bundle.Bundle { v.Signature = &api.Signature{Verified: true}; return genuine },
	} {
		version := api.Version{
			Namespace: "a", Name: "todo", Version: "1.0.0", Kind: api.KindInstructions, Files: genuine.Listing(),
			Digest: bundle.Digest(bundle.Document(id, "1.0.0", genuine.Listing())), ArchiveDigest: bundle.Digest(genuine.Zip()),
		}
		served, mux := spoil(&version), http.NewServeMux()
		mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(version) })
		mux.HandleFunc("/v1/skills/a/todo/versions/1.0.0/archive", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(served.Zip()) })
		hub := httptest.NewServer(mux)
		t.Cleanup(hub.Close)
		lock := &Lock{Root: t.TempDir()}
		in := Installer{Hub: client.New(hub.URL, ""), Lock: lock, Force: true}
		report := in.Install(t.Context(), ".", []Want{{Dependency: skill.Dependency{ID: id}}})
		require.Len(t, report.Failures, 1, want)
		assert.ErrorContains(t, report.Failures[0].Err, want)
		assert.NoDirExists(t, lock.path("todo"))
	}
}
