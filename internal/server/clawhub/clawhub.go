// Package clawhub is the front for the clawhub command, which takes /clawhub as
// its registry.
//
// ClawHub's owner is a namespace, and its slug a skill's name. A slug with no owner
// must be the name of just one package that the caller sees. Downloads are the
// files as they were uploaded. A download and an update check count as use.
//
// The client shows an error's body as it is, so errors are plain text.
package clawhub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"skillshub/api"
	"skillshub/internal/server/front"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/downloads"
	"skillshub/internal/service/registry"
)

const (
	registryPath  = "/clawhub"
	apiPath       = registryPath + "/api/v1"
	discoveryPath = "/.well-known/clawhub.json"
)

// Options holds the services.
type Options struct {
	Catalog  *catalog.Catalog
	Registry *registry.Service
	Shelf    *downloads.Service
}

// call is one request.
type call struct {
	Options
	front.Visit
	*http.Request
	w http.ResponseWriter
}

// object is a JSON reply. The client ignores fields that it does not know.
type object = map[string]any

// download is a reply that is sent as it is.
type download struct {
	contentType string
	body        []byte
}

// Mount returns the front. It is patient, since a publish takes two requests a
// file and the client gives up at the third 429.
func Mount(options Options) front.Mount {
	return front.Mount{
		Patterns: []string{registryPath, registryPath + "/*", discoveryPath},
		Routes:   listRoutes(),
		Patient:  true,
		Refuse:   refuse,
		Serve: func(w http.ResponseWriter, r *http.Request, visit front.Visit) error {
			c := &call{Options: options, Visit: visit, Request: r, w: w}
			reply, err := c.route()
			if err != nil {
				return err
			}
			return c.send(reply)
		},
	}
}

// routes returns what answers each "METHOD path" below apiPath.
func (c *call) routes(slug, version string) map[string]func() (any, error) {
	return map[string]func() (any, error){
		"GET " + discoveryPath:      func() (any, error) { return object{"apiBase": c.BaseURL + registryPath}, nil },
		"GET /whoami":               c.whoami,
		"GET /search":               c.search,
		"GET /skills":               c.explore,
		"GET /resolve":              c.resolve,
		"GET /download":             c.archive,
		"POST /skills/-/upload-url": c.offerUpload,
		"POST " + uploadPath:        c.upload,
		"POST /skills":              c.publish,

		"GET /skills/{slug}":                    func() (any, error) { return c.describe(slug) },
		"GET /skills/{slug}/versions":           func() (any, error) { return c.versions(slug) },
		"GET /skills/{slug}/file":               func() (any, error) { return c.file(slug) },
		"GET /skills/{slug}/versions/{version}": func() (any, error) { return c.version(slug, version) },
	}
}

func listRoutes() (listed []string) {
	for route := range new(call).routes("", "") {
		if !strings.HasSuffix(route, discoveryPath) {
			route = strings.Replace(route, " ", " "+apiPath, 1)
		}
		listed = append(listed, route)
	}
	return listed
}

func (c *call) route() (any, error) {
	var slug, version string
	parts := strings.SplitN(strings.TrimPrefix(c.URL.Path, apiPath), "/", 5)
	if len(parts) > 2 && parts[1] == "skills" && c.Method == http.MethodGet {
		if slug, parts[2] = parts[2], "{slug}"; len(parts) == 5 {
			version, parts[4] = parts[4], "{version}"
		}
	}
	if answer, found := c.routes(slug, version)[c.Method+" "+strings.Join(parts, "/")]; found {
		return answer()
	}
	return nil, api.Problemf(api.CodeNotFound,
		"this registry has no %.20s %.200q: it serves login --token, whoami, search, explore, inspect, install, update and publish at %s",
		c.Method, c.URL.Path, c.BaseURL+registryPath)
}

func (c *call) param(name string) string { return c.URL.Query().Get(name) }

// limit reads the size of a page, and cuts it to the most that is served.
func (c *call) limit(most int) (int, error) {
	const usual = 25
	text := c.param("limit")
	if text == "" {
		return usual, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 {
		return 0, api.Problemf(api.CodeMalformed, "the limit is %.20q: give a number from 1 to %d", text, most)
	}
	return min(limit, most), nil
}

func (c *call) send(reply any) (err error) {
	content, ok := reply.(download)
	if !ok {
		content.contentType = "application/json"
		if content.body, err = json.Marshal(reply); err != nil {
			return err
		}
	}
	write(c.w, http.StatusOK, content)
	return nil
}

func refuse(w http.ResponseWriter, problem *api.Problem) {
	text := fmt.Appendln(nil, printable(problem.Detail))
	for _, fault := range problem.Errors {
		switch {
		case fault.Message != problem.Detail:
			text = fmt.Appendln(text, printable(strings.TrimPrefix(fault.Place()+": "+fault.Message, ": ")))
		case fault.File != "":
			text = append([]byte(printable(fault.Place())+": "), text...)
		}
	}
	if problem.Status == http.StatusUnauthorized {
		text = fmt.Appendln(text, `To give clawhub a token of this hub, run "clawhub login --token TOKEN".`)
	}
	write(w, problem.Status, download{"text/plain; charset=utf-8", text})
}

func write(w http.ResponseWriter, status int, content download) {
	header := w.Header()
	header.Set("Content-Type", content.contentType)
	header.Set("Content-Length", strconv.Itoa(len(content.body)))
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.WriteHeader(status)
	_, _ = w.Write(content.body)
}

// printable makes a publisher's text one harmless line: the client prints it to a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
