package openapi

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	placeholder = regexp.MustCompile(`\{[^{}]+\}`)
	// plainShape has a literal or "*" in each of several segments, and may end in "**".
	plainShape  = regexp.MustCompile(`^(([\w-]+|\*)/)+([\w-]+|\*\*?)$`)
	wildcards   = strings.NewReplacer(`[^/]+`, "*", `[^\/]+`, "*", ".+", "**", ".*", "**", `\/`, "/", "*", `\*`)
	punctuation = strings.NewReplacer("%28", "(", "%29", ")", "%27", "'", "%2C", ",", "%3B", ";", "%2A", "*", "%21", "!")
)

// splitPlaceholder reads "{name}", or "{name=shelves/*}", which gRPC gateways write for a value that spans segments.
// In its shape, "*" stands for one segment, and a final "**" for any number.
func splitPlaceholder(written string) (name, shape string) {
	name, shape, _ = strings.Cut(strings.Trim(written, "{}"), "=")
	return name, shape
}

// shapeOfPattern returns the shape that a pattern such as "shelves/[^/]+" stands for, or "". A slash in
// any other pattern, such as an ARN's, may well be data, and nothing would bound the segments that it adds.
func shapeOfPattern(pattern string) string {
	if shape := wildcards.Replace(strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$")); plainShape.MatchString(shape) {
		return shape
	}
	return ""
}

func fitsShape(segments []string, shape string) bool {
	wanted := strings.Split(shape, "/")
	if last := len(wanted) - 1; wanted[last] == "**" {
		wanted, segments = wanted[:last], segments[:min(last, len(segments))]
	}
	return slices.EqualFunc(segments, wanted, func(segment, want string) bool { return want == "*" || segment == escape(want) })
}

// spanSegments turns each placeholder that has a shape into a plain one, whose value keeps its slashes.
func spanSegments(template string, values map[string]string) (string, map[string]string, error) {
	if !strings.Contains(template, "=") {
		return template, values, nil
	}
	values = maps.Clone(values)
	for _, written := range placeholder.FindAllString(template, -1) {
		if name, shape := splitPlaceholder(written); shape != "" {
			plain := "{" + name + "}"
			segments := strings.Split(values[plain], escape("/"))
			if slices.ContainsFunc(segments, changesPath) || !fitsShape(segments, shape) {
				return "", nil, fmt.Errorf(`%s must have the form %s, and no segment of it can be empty, "." or ".."`, name, shape)
			}
			template, values[plain] = strings.Replace(template, written, plain, 1), strings.Join(segments, "/")
		}
	}
	return template, values, nil
}

// fillPath puts values, which are already escaped, into a path's placeholders.
func fillPath(template string, values map[string]string) (string, error) {
	template, values, err := spanSegments(template, values)
	if err != nil {
		return "", err
	}
	var path strings.Builder
	for segment := range strings.SplitSeq(strings.TrimPrefix(template, "/"), "/") {
		var pieces strings.Builder
		names := placeholder.FindAllString(segment, -1)
		for i, literal := range placeholder.Split(segment, -1) {
			if unescaped, err := url.PathUnescape(literal); err == nil {
				literal = unescaped
			}
			if pieces.WriteString(escapeLiteral(literal)); i < len(names) {
				pieces.WriteString(values[names[i]])
			}
		}
		filled := pieces.String()
		if len(names) > 0 && changesPath(filled) {
			return "", fmt.Errorf(`%s is part of the path, so it cannot be empty, "." or ".."`, strings.Trim(names[0], "{}"))
		}
		path.WriteString("/" + filled)
	}
	return path.String(), nil
}

// changesPath is true for a segment that servers and proxies resolve or merge, even when its dots are escaped.
func changesPath(segment string) bool { return segment == "" || segment == "." || segment == ".." }

// escapeLiteral leaves the punctuation that paths such as "/Items(1):cancel" depend on.
func escapeLiteral(text string) string {
	return punctuation.Replace(url.PathEscape(text))
}
