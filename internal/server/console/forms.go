package console

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"skillshub/api"
)

// formIDField tells one showing of a form from the next.
const formIDField = "form_id"

// postForm matches the tag that opens a form which acts. Nobody's text can match, as its brackets are escaped.
var postForm = regexp.MustCompile(`<form [^>]*method="post"[^>]*>`)

// addFormIDs gives an id to every form of a page that acts, so that no template can forget it.
func addFormIDs(page []byte) []byte {
	return postForm.ReplaceAll(page, []byte(`${0}<input type="hidden" name="`+formIDField+`" value="`+rand.Text()+`">`))
}

// actOnce runs a form's action, unless the same form has been sent before with the same values.
func (c *console) actOnce(v *visit, act func(*visit) (view, error)) (view, error) {
	form := v.formIdentity()
	// A browser drops its first request when it sends the second. The first must finish, since the second does nothing.
	ctx, cancel := context.WithCancel(context.WithoutCancel(v.Context()))
	defer cancel()
	v.Request = v.WithContext(ctx)

	first, err := c.Auth.ClaimForm(ctx, v.Caller, form)
	if err != nil {
		return view{}, err
	}
	if !first {
		return view{template: "repeated", Title: "Already sent", Data: v.keptForm(nil), status: http.StatusConflict}, nil
	}
	shown, err := act(v)
	refusal, _ := splitProblem(err)
	unconfirmed := strings.HasSuffix(shown.template, "-confirm") || v.posted("cancelled") != ""
	if refusal != nil || shown.status >= http.StatusBadRequest || unconfirmed {
		if err := c.Auth.ReleaseForm(ctx, v.Caller, form); err != nil {
			c.Logger.WarnContext(ctx, "a form that did nothing was not released", "error", err)
		}
	}
	return shown, err
}

// formIdentity covers the values as well as the id, since another button, or an edit, asks for something else.
func (v *visit) formIdentity() string {
	files := url.Values{}
	if v.MultipartForm != nil {
		for name, headers := range v.MultipartForm.File {
			files.Set(name, fmt.Sprint(headers[0].Filename, " ", headers[0].Size))
		}
	}
	return v.formID + " " + v.URL.RequestURI() + " " + v.PostForm.Encode() + " " + files.Encode()
}

// keptForm is a form whose own page cannot be shown again.
type keptForm struct {
	Problem *api.Problem
	URL     string
	Fields  url.Values
	// Whole is false if the form had a file or a secret, which a page never holds.
	Whole bool
}

var (
	forgetAction = regexp.MustCompile(`^(/skills/[^/]+/[^/]+)/forget$`)
	secretField  = regexp.MustCompile(`^(token|secret|credential|auth)`)
	// untypedFields say what a form is for. Nobody typed them.
	untypedFields = []string{"do", "action", "as", "from", "confirmed", "cancelled", "request_id", "revision", "etag", "seen"}
)

func (v *visit) keptForm(problem *api.Problem) keptForm {
	kept := keptForm{Problem: problem, URL: v.URL.RequestURI(), Fields: maps.Clone(v.PostForm)}
	maps.DeleteFunc(kept.Fields, func(name string, _ []string) bool {
		return secretField.MatchString(name) && kept.Fields.Get(name) != ""
	})
	kept.Whole = len(kept.Fields) == len(v.PostForm) && (v.MultipartForm == nil || len(v.MultipartForm.File) == 0)
	return kept
}

// Typed returns the fields that someone may have filled in.
func (k keptForm) Typed() url.Values {
	typed := maps.Clone(k.Fields)
	maps.DeleteFunc(typed, func(name string, _ []string) bool {
		return typed.Get(name) == "" || slices.Contains(untypedFields, name)
	})
	return typed
}

// PageURL is the page that had the form. Only the form that erases what a skill learned has an address of its own.
func (k keptForm) PageURL() string { return forgetAction.ReplaceAllString(k.URL, "$1") }

// Large reports whether the form should be sent as an upload, for which the limit is higher.
func (k keptForm) Large() bool { return len(k.Fields.Encode()) > maxForm }

// refusedForm shows what a form held beside the error that stopped it, whatever that was.
func (c *console) refusedForm(v *visit, err error) view {
	problem := problemIn(err)
	if problem == nil {
		c.Logger.ErrorContext(v.Context(), "a form failed", "error", err)
		problem = api.Problemf(api.CodeInternal, "the hub failed, and its log says why: see whether the form took effect before you send it again")
	}
	return view{template: "refused", Title: problem.Title, Data: v.keptForm(problem), status: problem.Status}
}
