package console

import (
	"html"
	"regexp"
	"strings"
)

// rootedURL matches an attribute whose URL starts at the root. Nobody's text can match, as its quotes are escaped.
var rootedURL = regexp.MustCompile(`( (?:href|src|action|formaction|data-follow)=")(/[^/])`)

// addPrefix moves a page's URLs below the path of --public-url. Templates and handlers write them
// from the root, so that none of them can forget the prefix.
func (c *console) addPrefix(page []byte) []byte {
	if c.PathPrefix == "" {
		return page
	}
	prefix := strings.ReplaceAll(html.EscapeString(c.PathPrefix), "$", "$$")
	return rootedURL.ReplaceAll(page, []byte("${1}"+prefix+"${2}"))
}
