// Package skill holds the registry's records and the rules that need nothing but
// them: how skills are named, which version is current, and how a range and its
// dependencies resolve.
package skill

import (
	"fmt"
	"regexp"
	"strings"
)

const maxNameLength = 64

var (
	namePattern      = regexp.MustCompile(`^[a-z0-9_-]+$`)
	namespacePattern = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	notInName        = regexp.MustCompile(`[^a-z0-9_-]+`)
	notInNamespace   = regexp.MustCompile(`[^a-z0-9_.-]+`)
	lookAlikes       = strings.NewReplacer("1", "l", "0", "o")
)

// ID names a skill, as its publisher spelled it.
type ID struct {
	Namespace string
	Name      string
}

// ParseID reads "namespace/name", in any case.
func ParseID(text string) (ID, error) {
	namespace, name, found := strings.Cut(lowerASCII(text), "/")
	if !found {
		return ID{}, fmt.Errorf("%.140q does not name a skill: write namespace/name", text)
	}
	if err := CheckNamespace(namespace); err != nil {
		return ID{}, err
	}
	return ID{namespace, name}, CheckName(name)
}

func (id ID) String() string { return id.Namespace + "/" + id.Name }

// Key is equal for every spelling of one skill.
func (id ID) Key() string { return Fold(id.String()) }

// Fold gives the form in which names are compared: lower case, with "-" as "_".
func Fold(name string) string { return strings.ReplaceAll(lowerASCII(name), "-", "_") }

// Skeleton is equal for namespaces that look alike, such as "paypal" and "paypa1".
func Skeleton(namespace string) string { return lookAlikes.Replace(Fold(namespace)) }

// Parent returns the namespace above this one, or "" at the top.
func Parent(namespace string) string {
	return namespace[:max(strings.LastIndexByte(namespace, '.'), 0)]
}

// CheckName reports why a skill cannot have this name.
func CheckName(name string) error {
	return checkSpelling("name", name, namePattern, notInName, "lower-case ASCII letters, digits, _ and -")
}

// CheckNamespace reports why a namespace cannot have this name.
func CheckNamespace(namespace string) error {
	return checkSpelling("namespace", namespace, namespacePattern, notInNamespace,
		"lower-case ASCII letters, digits, _ and -, with dots between its parts")
}

func checkSpelling(what, text string, valid, invalid *regexp.Regexp, rule string) error {
	if valid.MatchString(text) {
		if len(text) > maxNameLength {
			return fmt.Errorf("the %s %.70q has %d characters: shorten it to %d", what, text, len(text), maxNameLength)
		}
		return nil
	}
	suggestion := strings.Trim(invalid.ReplaceAllString(lowerASCII(text), "_"), "._")
	if valid.MatchString(suggestion) && len(suggestion) <= maxNameLength {
		return fmt.Errorf("the %s %.70q may hold only %s: write %q", what, text, rule, suggestion)
	}
	return fmt.Errorf("the %s %.70q is not valid: write it in %s", what, text, rule)
}

// lowerASCII leaves other letters alone: Unicode lower-casing would turn the
// Kelvin sign into "k", and give one skill a second name.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
