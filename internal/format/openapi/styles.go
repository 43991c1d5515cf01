package openapi

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

var delimiters = map[string]string{"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}

var notInCookie = regexp.MustCompile(`[^!-~]|[",;\\]`)

// escape percent-encodes all but the unreserved characters, so its result is data in a path or a query.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeCookie encodes only what a cookie cannot hold. Most servers decode nothing, and a token often ends in "=".
func escapeCookie(text string) string { return notInCookie.ReplaceAllStringFunc(text, escape) }

// scalar returns a string's text, nothing for null, and the JSON of any other value.
func scalar(value jsonyaml.Value) string {
	switch {
	case value.IsString():
		return value.Str()
	case value.IsNull():
		return ""
	}
	return string(value.Integer()) // JSON Schema takes 3.0 for an integer, and servers do not
}

// parts returns a value's encoded items. An object gives "key=value" if it is exploded, and otherwise keys and values in turn.
func parts(value jsonyaml.Value, explode bool, encode func(string) string) (list []string) {
	if !value.IsContainer() {
		return []string{encode(scalar(value))}
	}
	for _, item := range items(value) {
		list = append(list, encode(scalar(item)))
	}
	for key, member := range value.Members() {
		if explode {
			list = append(list, encode(key)+"="+encode(scalar(member)))
		} else {
			list = append(list, encode(key), encode(scalar(member)))
		}
	}
	return list
}

// expand writes a value as one text, for a path or a header.
func expand(p api.Parameter, value jsonyaml.Value, encode func(string) string) string {
	list := parts(value, p.Explode, encode)
	switch named := ";" + encode(p.Name) + "="; {
	case p.Style == "label" && p.Explode:
		return "." + strings.Join(list, ".")
	case p.Style == "label":
		return "." + strings.Join(list, ",")
	case p.Style == "matrix" && strings.Join(list, "") == "":
		return strings.TrimSuffix(named, "=")
	case p.Style == "matrix" && p.Explode && value.IsObject():
		return ";" + strings.Join(list, ";")
	case p.Style == "matrix" && p.Explode:
		return named + strings.Join(list, named)
	case p.Style == "matrix":
		return named + strings.Join(list, ",")
	}
	return strings.Join(list, cmp.Or(encode(delimiters[p.Style]), ","))
}

// pairs writes a value as "name=value" pairs, for a query, a cookie or a form. Null and an empty list give none.
func pairs(p api.Parameter, value jsonyaml.Value) []string {
	encode := escape
	if p.In == "cookie" {
		encode = escapeCookie
	}
	if p.Style == "deepObject" {
		return deepPairs(p.Name, value)
	}
	list := parts(value, p.Explode, encode)
	switch {
	case value.IsNull() || len(list) == 0:
		return nil
	case !p.Explode:
		return []string{escape(p.Name) + "=" + expand(p, value, encode)}
	case !value.IsObject():
		for i := range list {
			list[i] = escape(p.Name) + "=" + list[i]
		}
	}
	return list
}

// deepPairs writes "name[key]=value". OpenAPI leaves nesting open, so it follows the servers that allow it.
func deepPairs(name string, value jsonyaml.Value) (list []string) {
	if !value.IsContainer() {
		return pairs(api.Parameter{Name: name}, value)
	}
	for key, member := range value.Children() {
		list = append(list, deepPairs(name+"["+key+"]", member)...)
	}
	return list
}
