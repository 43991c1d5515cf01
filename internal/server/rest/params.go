package rest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/format/jsonyaml"
)

const maxParamFaults = 20

// param is a query parameter's name, and a pointer to where its value goes.
type param struct {
	name string
	into any
}

func paging(request *page.Request, more ...param) []param {
	return append(more, param{"limit", &request.Limit}, param{"cursor", &request.Cursor})
}

// noQuery adapts a handler that takes no query parameters.
func noQuery(handle handlerFunc) handlerFunc {
	return func(c *call) (any, error) {
		if err := c.readQuery(); err != nil {
			return nil, err
		}
		return handle(c)
	}
}

// paged adapts a handler that takes only limit and cursor.
func paged(handle func(*call, page.Request) (any, error)) handlerFunc {
	return func(c *call) (any, error) {
		var request page.Request
		if err := c.readQuery(paging(&request)...); err != nil {
			return nil, err
		}
		return handle(c, request)
	}
}

// withBody adapts a handler that takes a JSON body and no query parameters.
func withBody[T any](handle func(*call, T) (any, error)) handlerFunc {
	return func(c *call) (any, error) {
		var body T
		if err := c.decode(&body); err != nil {
			return nil, err
		}
		return handle(c, body)
	}
}

// executeFlag is ?smoke=execute.
type executeFlag bool

// readQuery reads the URL's query parameters. Unknown ones are rejected, so that a mistyped dry_run cannot
// publish.
func (c *call) readQuery(known ...param) error {
	if c.URL.RawQuery == "" {
		return nil
	}
	given, err := url.ParseQuery(c.URL.RawQuery)
	if err != nil {
		return api.Problemf(api.CodeMalformed,
			"the URL's parameters cannot be read (%.100s): percent-encode their values, writing %% as %%25 and ; as %%3B", err)
	}
	var faults []api.Fault
	for _, p := range known {
		if values, found := given[p.name]; found {
			delete(given, p.name)
			if err := readParam(values, p.into); err != nil {
				text := strings.Join(values, ", ")
				faults = append(faults, api.Faultf("/"+p.name, "invalid_parameter", "%s is %.70q: %v", p.name, text, err))
			}
		}
	}
	if len(given) > 0 {
		names := slices.Sorted(maps.Keys(given))
		for _, name := range names[:min(len(names), maxParamFaults)] {
			faults = append(faults, unknownParam(name, known))
		}
	}
	return api.Refuse(api.CodeMalformed, faults...)
}

func unknownParam(name string, known []param) api.Fault {
	names := make([]string, len(known))
	for i, p := range known {
		names[i] = p.name
	}
	name = fmt.Sprintf("%.70s", name)
	fix := "it takes none"
	if nearest := jsonyaml.Nearest(name, names); nearest != "" {
		fix = fmt.Sprintf("write %q", nearest)
	} else if len(names) > 0 {
		fix = "it takes " + strings.Join(names, ", ")
	}
	return api.Faultf("/"+url.PathEscape(name), "unknown_parameter", "this route has no parameter %q: %s", name, fix)
}

func readParam(values []string, into any) error {
	if slices.ContainsFunc(values, func(value string) bool { return !isText(value) }) {
		return errors.New("send UTF-8 with no NUL")
	}
	if list, ok := into.(*api.List); ok {
		*list = api.SplitList(values...)
		return nil
	}
	if len(values) > 1 {
		return errors.New("give it once")
	}
	switch value := values[0]; into := into.(type) {
	case *string:
		*into = value
	case **string:
		*into = &value
	case *api.Kind:
		*into = api.Kind(value)
	case *api.State:
		*into = api.State(value)
	case *int:
		return parse(into, value, strconv.Atoi, "give a whole number")
	case **int:
		*into = new(int)
		return readParam(values, *into)
	case *float64:
		return parse(into, value, parseFinite, "give a number")
	case *bool:
		if *into = true; value != "" {
			return parse(into, value, strconv.ParseBool, "give true or false")
		}
	case **bool:
		*into = new(bool)
		return readParam(values, *into)
	case *executeFlag:
		if *into = value == api.SmokeExecute; !*into {
			return fmt.Errorf("its only value is %q", api.SmokeExecute)
		}
	default:
		panic(fmt.Sprintf("a URL parameter cannot be read into a %T", into))
	}
	return nil
}

func parse[T any](into *T, text string, read func(string) (T, error), fix string) (err error) {
	if *into, err = read(text); err != nil {
		return errors.New(fix)
	}
	return nil
}

func parseFinite(text string) (float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, strconv.ErrRange
	}
	return number, err
}

// isText reports whether Postgres could hold a string as text.
func isText(s string) bool { return utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 }
