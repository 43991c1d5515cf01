package console

import (
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
	"skillshub/internal/server/front"
	"skillshub/internal/service/gateway"
)

const (
	// A form's text is percent-encoded, at up to three bytes for one.
	maxForm = 3 * gateway.MaxRequestBytes
	// maxUpload leaves room for the fields beside a package, or an OpenAPI document.
	maxUpload = max(bundle.MaxPacked, api.MaxDocumentBytes) + 1<<20
	// maxAnonymousForm is enough for a token.
	maxAnonymousForm = 64 << 10
)

// visit is one request to the console.
type visit struct {
	*http.Request
	Caller access.Caller
	w      http.ResponseWriter
	// formID is set if the request is a form that one of the console's pages showed.
	formID string
}

func (v *visit) param(name string) string { return chi.URLParam(v.Request, name) }

// pathID returns the skill, plugin or source that the path names.
func (v *visit) pathID() skill.ID {
	return skill.ID{Namespace: v.param("namespace"), Name: v.param("name")}
}

// field returns a trimmed value from the form or the URL.
func (v *visit) field(name string) string { return strings.TrimSpace(v.Form.Get(name)) }

func (v *visit) paging() page.Request { return page.Request{Cursor: v.field("cursor")} }

// nextPage returns this page's URL at another cursor, or "" for nil.
func (v *visit) nextPage(cursor *string) string {
	if cursor == nil {
		return ""
	}
	query := v.URL.Query()
	query.Set("cursor", *cursor)
	return v.URL.EscapedPath() + "?" + query.Encode()
}

// readForm parses the form. It rejects NULs and invalid UTF-8, which Postgres cannot store as text.
func (v *visit) readForm() (err error) {
	kind, _, _ := mime.ParseMediaType(v.Header.Get("Content-Type"))
	limit, upload := int64(maxAnonymousForm), kind == "multipart/form-data"
	if upload && v.Caller.Has(api.ScopePublish) {
		limit = maxUpload
	} else if v.Caller.Authenticated() {
		limit = maxForm
	}
	if v.Body = http.MaxBytesReader(v.w, v.Body, limit); upload {
		err = v.ParseMultipartForm(limit)
	} else {
		err = v.ParseForm()
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return api.Problemf(api.CodeTooLarge, "the form is over the limit of %d KiB: send less", limit>>10)
	} else if api.CodeOf(err) != "" {
		return err
	} else if err != nil || !allText(v.Form) {
		return api.Problemf(api.CodeMalformed, "the form or the URL cannot be read: send UTF-8, with no NUL")
	}
	v.formID = v.PostForm.Get(formIDField)
	v.PostForm.Del(formIDField)
	return front.AdmissionOf(v.Context()).ReserveDecoding(v.decodeCost())
}

// decodeCost assumes that each posted field is YAML, and that each file is as dense as a manifest can be.
func (v *visit) decodeCost() (cost int64) {
	for _, values := range v.PostForm {
		cost += limits.DecodeCost([]byte(strings.Join(values, "")))
	}
	if v.MultipartForm != nil && len(v.MultipartForm.File) > 0 {
		cost += manifest.MaxBytes / 2 * limits.DecodeCost([]byte("0,"))
	}
	return limits.YAMLFactor * cost
}

func allText(form url.Values) bool {
	for _, values := range form {
		if joined := strings.Join(values, " "); !utf8.ValidString(joined) || strings.ContainsRune(joined, 0) {
			return false
		}
	}
	return true
}

// problemView redirects an anonymous visitor to the sign-in page on a 401, and otherwise shows the
// problem.
func (v *visit) problemView(problem *api.Problem) view {
	if problem.Code == api.CodeUnauthorized && !v.Caller.Authenticated() {
		next := "/"
		if v.Method == http.MethodGet {
			next = v.URL.RequestURI()
		}
		return redirect("/signin?next=" + url.QueryEscape(next))
	}
	return problemPage(problem)
}

func problemIn(err error) *api.Problem {
	problem, _ := errors.AsType[*api.Problem](err)
	return problem
}

// splitProblem separates a client error (4xx), which a form shows inline, from any other error.
func splitProblem(err error) (*api.Problem, error) {
	if problem := problemIn(err); problem != nil && problem.Status < http.StatusInternalServerError {
		return problem, nil
	}
	return nil, err
}
