// Package clawhub serves the registry API of the clawhub command, at /clawhub.
//
// ClawHub's "owner" is a namespace, and its "slug" is a skill's name. A slug without an owner must match
// exactly one package that the caller can see. Downloads hold the files as they were uploaded. Downloads
// and update checks count as use of the skill.
//
// The client prints an error's body verbatim, so errors are plain text.
package clawhub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/server/front"
)

const (
	registryPath  = "/clawhub"
	apiPath       = registryPath + "/api/v1"
	discoveryPath = "/.well-known/clawhub.json"
)

// call is one request.
type call struct {
	*front.Services
	Caller access.Caller
	*http.Request
	w http.ResponseWriter
}

// object is a JSON reply. The client ignores fields that it does not know.
type object = map[string]any

// rawReply is a reply that is not encoded as JSON.
type rawReply struct {
	contentType string
	body        []byte
}

// Mount returns the routes. Requests over the rate limit wait, because a publish takes two requests per
// file and the client gives up at the third 429.
func Mount(services front.Services) front.Mount {
	return front.Mount{
		Patterns:         []string{registryPath, registryPath + "/*", discoveryPath},
		Routes:           listRoutes(),
		WaitForRateLimit: true,
		WriteError:       writeError,
		Serve: func(w http.ResponseWriter, r *http.Request, caller access.Caller) error {
			c := &call{Services: &services, Caller: caller, Request: r, w: w}
			reply, err := c.route()
			if err != nil {
				return err
			}
			return c.send(reply)
		},
	}
}

// routes maps each "METHOD path" below apiPath to its handler.
func (c *call) routes(slug, version string) map[string]func() (any, error) {
	return map[string]func() (any, error){
		"GET " + discoveryPath:      func() (any, error) { return object{"apiBase": c.Caller.HubURL + registryPath}, nil },
		"GET /whoami":               c.whoami,
		"GET /search":               c.search,
		"GET /skills":               c.explore,
		"GET /resolve":              c.resolve,
		"GET /download":             c.archive,
		"POST /skills/-/upload-url": c.uploadURL,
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
		c.Method, c.URL.Path, c.Caller.HubURL+registryPath)
}

func (c *call) param(name string) string { return c.URL.Query().Get(name) }

// limit reads the page size, capped at maxLimit.
func (c *call) limit(maxLimit int) (int, error) {
	const defaultLimit = 25
	text := c.param("limit")
	if text == "" {
		return defaultLimit, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 {
		return 0, api.Problemf(api.CodeMalformed, "the limit is %.20q: give a number from 1 to %d", text, maxLimit)
	}
	return min(limit, maxLimit), nil
}

func (c *call) send(reply any) (err error) {
	content, ok := reply.(rawReply)
	if !ok {
		content.contentType = "application/json"
		if content.body, err = json.Marshal(reply); err != nil {
			return err
		}
	}
	write(c.w, http.StatusOK, content)
	return nil
}

func writeError(w http.ResponseWriter, problem *api.Problem) {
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
	write(w, problem.Status, rawReply{"text/plain; charset=utf-8", text})
}

func write(w http.ResponseWriter, status int, content rawReply) {
	header := w.Header()
	header.Set("Content-Type", content.contentType)
	header.Set("Content-Length", strconv.Itoa(len(content.body)))
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.WriteHeader(status)
	_, _ = w.Write(content.body)
}

// printable replaces control characters with spaces, because the client prints publishers' text to a
// terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
