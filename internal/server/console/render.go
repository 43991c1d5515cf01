package console

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

//go:embed templates
var templateFiles embed.FS

// templates holds each page with the layout and the parts, which are the files that begin with "part-".
var templates = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(functions).ParseFS(templateFiles, "templates/part-*.html"))
	files, _ := fs.Glob(templateFiles, "templates/*.html") // the pattern is well formed
	pages := map[string]*template.Template{}
	for _, file := range files {
		if name := strings.TrimSuffix(path.Base(file), ".html"); !strings.HasPrefix(name, "part-") {
			pages[name] = template.Must(template.Must(shared.Clone()).ParseFS(templateFiles, file))
		}
	}
	return pages
})

// view is a page to render, a redirect, or a file to save.
type view struct {
	// template names a file in templates/, which defines "main".
	template string
	Title    string
	Data     any
	// status is 0 for 200.
	status   int
	location string
	// download is the name under which to save content.
	download string
	content  []byte
}

func redirect(location string) view { return view{location: location} }

func problemPage(problem *api.Problem) view {
	return view{template: "problem", Title: problem.Title, Data: problem, status: problem.Status}
}

// layoutData is what a template sees.
type layoutData struct {
	view
	Caller access.Caller
	Path   string
	Now    time.Time
	// Here is the page's path with its query, to come back to after signing in.
	Here string
}

// In reports whether the page is at a path, or below it.
func (f layoutData) In(section string) bool {
	return f.Path == section || strings.HasPrefix(f.Path, section+"/")
}

func (c *console) send(v *visit, shown view) error {
	if strings.HasPrefix(shown.location, "/") {
		shown.location = c.PathPrefix + shown.location
	}
	if shown.location != "" {
		v.w.Header().Set("Cache-Control", "no-store")
		http.Redirect(v.w, v.Request, shown.location, http.StatusSeeOther)
		return nil
	}
	if shown.download != "" {
		// With this type, a browser cannot run a publisher's page or script.
		v.w.Header().Set("Content-Type", "application/octet-stream")
		v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": shown.download}))
		v.w.Header().Set("Cache-Control", "no-store")
		_, _ = v.w.Write(shown.content) // fails only if the browser has disconnected
		return nil
	}
	return c.render(v.w, layoutData{shown, v.Caller, v.URL.Path, c.Now(), v.URL.RequestURI()})
}

// writeError renders the error page for a request that was refused before it reached a page, or that
// failed.
func (c *console) writeError(w http.ResponseWriter, problem *api.Problem) {
	if err := c.render(w, layoutData{view: problemPage(problem)}); err != nil {
		c.Logger.Error("the page for a problem was not rendered", "error", err)
	}
}

// render buffers the page, so that a template error sends nothing.
func (c *console) render(w http.ResponseWriter, f layoutData) error {
	var page bytes.Buffer
	if err := templates()[f.template].ExecuteTemplate(&page, "layout", f); err != nil {
		return err
	}
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	w.WriteHeader(cmp.Or(f.status, http.StatusOK))
	_, _ = w.Write(c.addPrefix(addFormIDs(page.Bytes()))) // fails only if the browser has disconnected
	return nil
}
