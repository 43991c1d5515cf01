package manifest

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
)

const maxEndpointLength = 2048

// placeholder matches an unfilled template or shell variable.
var placeholder = regexp.MustCompile(`\$?\{+[^{}]*\}+|<[^<>]*>|[{}]|(?i:%7B\w+%7D)`)

// CheckEndpoint reports why a template cannot give a URL to call.
func CheckEndpoint(template string) error {
	_, err := Endpoint(template, skill.ID{Namespace: "namespace", Name: "name"}, "1.0.0")
	return err
}

// ParseIgnoringEndpoint is Parse for a manifest whose endpoint is overridden: an invalid one is dropped.
// One that may hold credentials is still refused, because the manifest is also served as it was sent.
func ParseIgnoringEndpoint(data []byte) (*Manifest, error) {
	m, refusal := Parse(data)
	if api.CodeOf(refusal) != api.CodeInvalidManifest {
		return m, refusal
	}
	compact, _ := jsonyaml.JSONOrYAML(data) // Parse has read it
	root := jsonyaml.ValueOf(compact)
	if own := root.Get("skill", "endpoint"); !own.Exists() || strings.Contains(own.Text(), "@") {
		return nil, refusal
	}
	m, err := Parse([]byte(root.With("skill", root.Get("skill").Without("endpoint"))))
	if err == nil {
		m.Digest = bundle.Digest(data)
	}
	return m, err
}

// Endpoint returns the URL at which a version is called. It fills in {namespace},
// {name} and {version}, and gives a URL with no path the default one. Its errors
// never repeat the URL, which may hold a secret.
func Endpoint(template string, id skill.ID, version string) (string, error) {
	if len(template) > maxEndpointLength {
		return "", fmt.Errorf("the endpoint has %d characters: shorten it to %d", len(template), maxEndpointLength)
	}
	address, query, hasQuery := strings.Cut(template, "?")
	text := fill(address, id, version)
	if hasQuery {
		// In a query, the "+" of build metadata would read as a space.
		text += "?" + fill(query, id, url.QueryEscape(version))
	}
	endpoint, err := parseEndpoint(text)
	if err != nil {
		return "", err
	}
	if endpoint.Path == "" || endpoint.Path == "/" {
		endpoint.Path = "/v1/skills/" + id.String() + "/invoke"
	}
	return endpoint.String(), nil
}

func fill(text string, id skill.ID, version string) string {
	return strings.NewReplacer("{namespace}", id.Namespace, "{name}", id.Name, "{version}", version).Replace(text)
}

func parseEndpoint(text string) (*url.URL, error) {
	if left := placeholder.FindString(text); left != "" {
		return nil, fmt.Errorf("the endpoint has the placeholder %.40q: write its value; "+
			"the hub fills in only {namespace}, {name} and {version}", left)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return nil, errors.New("the endpoint contains a space or an invisible character: remove it, or percent-encode it")
	}
	if scheme, _, _ := strings.Cut(strings.ToLower(text), "://"); scheme != "http" && scheme != "https" {
		return nil, errors.New("the endpoint is not an http or https URL: write one such as https://skills.example.com")
	}
	endpoint, err := url.Parse(text)
	switch {
	case err != nil:
		return nil, errors.New("the endpoint is not a valid URL: " +
			"check its host, port and % escapes, as in https://skills.example.com:8443/invoke")
	case endpoint.User != nil:
		return nil, errors.New("the endpoint contains credentials, which every caller would see: remove the part before @")
	case strings.Contains(text, "#"):
		return nil, errors.New("the endpoint has a fragment, which is never sent: remove # and what follows it")
	case endpoint.Hostname() == "":
		return nil, errors.New("the endpoint has no host: write one such as https://skills.example.com")
	}
	if port := endpoint.Port(); port != "" || strings.HasSuffix(endpoint.Host, ":") {
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return nil, fmt.Errorf("the endpoint's port %.20q is not valid: write a number from 1 to 65535", port)
		}
	}
	return endpoint, nil
}
