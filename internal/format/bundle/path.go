package bundle

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"skillshub/api"
)

const (
	maxPath  = 512
	maxPart  = 255
	maxDepth = 32
	// maxEntryName leaves room for a wrapper folder before the longest path.
	maxEntryName = 2 * maxPath
)

var absolute = regexp.MustCompile(`^(/|[A-Za-z]:)`)

// parts splits a name, leaving out the empty and "." parts that change nothing.
func parts(name string) []string {
	return slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." })
}

// checkInside refuses a name that leads out of the package.
func checkInside(name string) *api.Fault {
	if absolute.MatchString(name) {
		return faultf(name, "absolute_path", "is an absolute path: pack the skill from inside its folder")
	}
	for _, part := range parts(name) {
		// Windows drops trailing dots and spaces, so ".. " is no safer than "..".
		if strings.Trim(part, ". ") == "" {
			return faultf(name, "escaping_path",
				"has the part %.20q, which can lead out of the package: move the file into the skill's folder and pack that", part)
		}
	}
	return nil
}

// checkCharacters refuses a name that cannot be shown, signed or written everywhere.
func checkCharacters(name string) *api.Fault {
	if !utf8.ValidString(name) {
		return faultf(name, "invalid_name",
			"is not UTF-8, but in a local code page, such as the GBK in zips from Chinese Windows: "+
				`publish the folder itself, pack it with "7z a -mcu=on skill.zip FOLDER", or rename it`)
	}
	for _, r := range name {
		if r == '\\' {
			return faultf(name, "invalid_name", "has a backslash, which Windows reads as a folder separator: rename it")
		}
		if isControl(r) {
			return faultf(name, "invalid_name", "has the control character %U: rename it", r)
		}
	}
	return nil
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// checkLength refuses a path that some file system could not hold.
func checkLength(path string) *api.Fault {
	if len(path) > maxPath {
		return faultf(path, "long_path", "is %d bytes long, and a path may have %d: shorten it", len(path), maxPath)
	}
	names := parts(path)
	if len(names) > maxDepth {
		return faultf(path, "long_path", "is %d levels deep, and a path may have %d: move it up", len(names), maxDepth)
	}
	for _, name := range names {
		if len(name) > maxPart {
			return faultf(path, "long_path", "has a name of %d bytes, and a name may have %d: shorten it", len(name), maxPart)
		}
	}
	return nil
}

// isJunk reports whether a file or folder of this name is clutter left by a tool.
// Names are folded, or ".GIT/config" would be installed as git's own.
func isJunk(name string) bool {
	switch fold(name) {
	case ".git", "__macosx", "__pycache__", ".ds_store", "thumbs.db":
		return true
	}
	return strings.HasPrefix(name, "._")
}

// fold gives one key to names that some file system treats as the same: Unicode's
// canonical caseless form, without the format characters that HFS+ ignores.
func fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name)
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	return norm.NFD.String(cases.Fold().String(norm.NFD.String(visible)))
}

// layout is the files and folders seen so far, by folded path.
type layout map[string]place

type place struct {
	path   string
	isFile bool
}

// claim adds a file and the folders above it, unless one of them is taken.
func (l layout) claim(path string) *api.Fault {
	key, end := "", -1
	for name := range strings.SplitSeq(path, "/") {
		key += "/" + fold(name)
		end += 1 + len(name)
		next := place{path[:end], end == len(path)}
		switch first, taken := l[key]; {
		case !taken:
			l[key] = next
		case first.path != next.path:
			// Escapes show the difference between names that print alike.
			return faultf(path, "path_collision",
				"cannot be installed everywhere, since %+q and %+q differ only in case or Unicode form: rename one", first.path, next.path)
		case first.isFile != next.isFile:
			return faultf(path, "path_collision", "needs %q to be a folder, but that is a file: rename one", first.path)
		case next.isFile:
			return faultf(path, "duplicate_path",
				"is in the package twice: keep one, and pack a new archive instead of adding to an old one")
		}
	}
	return nil
}

// faultf makes a fault whose message begins with the file's name.
func faultf(name, code, format string, args ...any) *api.Fault {
	name = printable(name)
	return &api.Fault{File: name, Code: code, Message: `"` + name + `" ` + fmt.Sprintf(format, args...)}
}

// printable makes any name short and safe for a terminal or a log.
func printable(name string) string {
	const most = 200
	if utf8.RuneCountInString(name) > most {
		name = fmt.Sprintf("%.*s…", most, name)
	}
	if !utf8.ValidString(name) {
		// Some of its bytes would read as the wrong letters.
		masked := []byte(name)
		for i, b := range masked {
			if b > unicode.MaxASCII {
				masked[i] = '?'
			}
		}
		name = string(masked)
	}
	if !strings.ContainsFunc(name, isControl) {
		return name
	}
	quoted := strconv.Quote(name)
	return quoted[1 : len(quoted)-1]
}
