package skillfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/text/unicode/norm"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

const maxName = 64

var (
	exportable = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	hashed     = regexp.MustCompile(`(^|-)x[0-9a-f]{10}$`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
	// looseVersion leaves out dates, which the library would read as a pre-release of their year.
	looseVersion = regexp.MustCompile(`^\d+$|^\d+\.\d`)
)

// ExportName returns the Agent Skills name for one of ours: the same with "-" for
// "_". If that is not a legal name, or already looks hashed, it gets a hash
// suffix, so that different skills keep different names.
func ExportName(name string) string {
	plain := strings.ReplaceAll(skill.Fold(name), "_", "-")
	if len(plain) <= maxName && exportable.MatchString(plain) && !hashed.MatchString(plain) {
		return plain
	}
	sum := sha256.Sum256([]byte(plain))
	suffix := fmt.Sprintf("-x%x", sum[:5])
	stem := hyphenate(plain)
	return strings.TrimPrefix(strings.TrimRight(stem[:min(len(stem), maxName-len(suffix))], "-")+suffix, "-")
}

func hyphenate(text string) string { return strings.Trim(separators.ReplaceAllString(text, "-"), "-") }

// slug turns text into a skill name. It returns "" rather than drop letters or cut
// the end, since those may be the only difference between two skills.
func slug(text string) string {
	if skill.CheckName(text) == nil {
		return text
	}
	var letters strings.Builder
	for _, r := range strings.ToLower(norm.NFKD.String(text)) {
		if r > unicode.MaxASCII && unicode.IsLetter(r) {
			return ""
		}
		if !unicode.Is(unicode.Mn, r) {
			letters.WriteRune(r)
		}
	}
	if name := letters.String(); skill.CheckName(name) == nil {
		return name
	}
	if name := hyphenate(letters.String()); len(name) <= maxName {
		return name
	}
	return ""
}

func (s *Skill) readIdentity(options Options) {
	s.readNamespace(options.Namespace)
	if s.ID.Name = options.Name; options.Name == "" {
		s.readName()
	} else if err := skill.CheckName(options.Name); err != nil {
		s.refuseOption("name", err)
	}
	if options.Version == "" {
		s.readVersion()
	} else if s.Version = completeVersion(options.Version); s.Version == "" {
		s.refuseOption("version", fmt.Errorf(`the version %.40q is not SemVer: write three numbers, such as "1.4.0"`, options.Version))
	}
}

func (s *Skill) refuseOption(name string, err error) {
	s.notes.faults = append(s.notes.faults, api.Faultf("/"+name, "invalid_"+name, "%v", err))
}

func (s *Skill) readNamespace(given string) {
	var written string
	if s.Kind == api.KindScript {
		written = s.source.text("/namespace", s.notes)
	}
	s.ID.Namespace = cmp.Or(given, written)
	switch err := skill.CheckNamespace(s.ID.Namespace); {
	case s.ID.Namespace == "":
		s.notes.faults = append(s.notes.faults, api.Faultf("/namespace", "required",
			"the package names no namespace: give one with --namespace, or ?namespace= in the URL"))
	case err != nil && given != "":
		s.refuseOption("namespace", err)
	case err != nil:
		s.notes.refuse(s.source.at("/namespace"), "invalid_namespace", "%v", err)
	case written != "" && skill.Fold(written) != skill.Fold(s.ID.Namespace):
		s.notes.warn(s.source.at("/namespace"), "namespace_overridden",
			"the skill goes to the namespace %s, as requested, instead of the file's %.70q", given, written)
	}
}

// readName prefers the name in the file, as installers do: a download or a copy may have renamed the folder.
func (s *Skill) readName() {
	at, written := s.source.at("/name"), s.source.text("/name", s.notes)
	name, folder := slug(written), slug(s.bundle.Folder)
	switch {
	case name == "" && folder == "" && written == "":
		s.notes.refuse(at, "missing_name",
			`the skill has no name, and no folder to take one from: add a line such as "name: fill-pdf-forms"`)
	case name == "" && folder == "":
		s.notes.refuse(at, "invalid_name",
			"the name %.70q cannot be spelled in %d ASCII letters, digits and -: choose another, or pass --name", written, maxName)
	case written == "":
		name = folder
		s.notes.warn(at, "missing_name", `the skill has no name, so its folder's name was used: add "name: %s"`, name)
	case name == "":
		name = folder
		s.notes.warn(at, "name_unlike_folder",
			"the name %.70q cannot be spelled in ASCII, so the folder's name %s was used: write that, or pass --name", written, name)
	case s.Kind == api.KindInstructions && folder != "" && skill.Fold(name) != skill.Fold(folder):
		s.notes.warn(at, "name_unlike_folder",
			"the skill is named %s, and its folder %.70q: make them the same, as strict clients require", name, s.bundle.Folder)
	case name != written:
		s.notes.warn(at, "name_mended", "the name %.70q was read as %s: write it that way", written, name)
	}
	s.ID.Name = name
}

func (s *Skill) readVersion() {
	for _, field := range s.source.all("/version", "/metadata/version") {
		at, written := s.source.at(field.pointer), strings.TrimSpace(asWritten(field.Value))
		switch version := completeVersion(written); {
		case version == "" && s.Kind == api.KindScript:
			s.notes.refuse(at, "invalid_version", `the version %.40q is not SemVer: write three numbers, such as "1.4.0"`, written)
		case version == "":
			s.notes.warn(at, "version_ignored",
				`the version %.40q is not SemVer, and was ignored: write three numbers, such as "1.4.0"`, written)
		case s.Version == "":
			if s.Version = version; version != written {
				s.notes.warn(at, "version_completed", "the version %q was read as %s: write it that way", written, version)
			}
		case version != s.Version:
			s.notes.warn(at, "version_ignored", "the version %q was ignored in favour of %s at the top level: keep one", written, s.Version)
		}
	}
}

// completeVersion returns strict SemVer, or "" if the text is not a version.
func completeVersion(text string) string {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "v"), "V")
	loose, err := semver.NewVersion(text)
	if err != nil || !looseVersion.MatchString(text) {
		return ""
	}
	if _, err := skill.ParseVersion(loose.String()); err != nil {
		return ""
	}
	return loose.String()
}
