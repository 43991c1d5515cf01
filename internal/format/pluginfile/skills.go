package pluginfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/skillfile"
)

// placeholderVersion lets the skills be checked when the plugin's own version is invalid.
const placeholderVersion = "0.1.0"

// Skill is a skill that a plugin provides.
type Skill struct {
	*manifest.Manifest
	Kind api.Kind
	// Path is its folder or, for an endpoint, its manifest.
	Path string
	// Source is an endpoint's manifest, with its namespace and version filled in.
	Source []byte
	// Package and Files are nil for an endpoint.
	Package *skillfile.Skill
	Files   *bundle.Bundle

	// file is its manifest, SKILL.md or skill.yaml.
	file string
}

// Locate makes each fault's file relative to the plugin's root.
func (s *Skill) Locate(faults ...api.Fault) []api.Fault {
	located := slices.Clone(faults)
	for i, fault := range faults {
		if located[i].File = s.file; fault.File != "" {
			located[i].File = path.Join(s.Path, fault.File)
		}
	}
	return located
}

// Skill returns the plugin's skill with this ID, or nil. unread is true if the skill
// exists but could not be read, in which case its faults are already listed.
func (p *Plugin) Skill(id skill.ID) (found *Skill, unread bool) {
	if at := slices.IndexFunc(p.Skills, func(s *Skill) bool { return s.ID().Key() == id.Key() }); at >= 0 {
		return p.Skills[at], false
	}
	return nil, skill.Fold(id.Namespace) == skill.Fold(p.ID.Namespace) && slices.Contains(p.unread, skill.Fold(id.Name))
}

// Rest returns the files that are in no skill's package.
func (p *Plugin) Rest() *bundle.Bundle {
	return &bundle.Bundle{Files: slices.DeleteFunc(slices.Clone(p.files.Files), func(file bundle.File) bool {
		return slices.ContainsFunc(p.Skills, func(s *Skill) bool { return strings.HasPrefix(file.Path, s.Path+"/") })
	})}
}

func (p *Plugin) readSkills() {
	declared, explicit := p.declared("skills")
	present := p.skillsIn("skills")
	var paths []string
	for _, named := range declared {
		if written := cleanPath(scalarText(named.value)); p.files.File(written) != nil && isSkillFile(written) {
			paths = append(paths, path.Dir(written))
		} else if written == "skills" {
			explicit = false
		} else if found := p.find(named, "skills", p.skillsIn); found != "" {
			paths = append(paths, found)
		} else {
			p.unread = append(p.unread, skill.Fold(stem(written)))
		}
	}
	for _, found := range present {
		if !explicit {
			paths = append(paths, found)
		} else if !slices.Contains(paths, found) {
			p.warn(Place{File: found}, "not_declared", "%s was left out, since provides does not list it: add it to provides", found)
		}
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) > maxItems {
		p.refuse(p.At("/provides/skills"), "too_many", "the plugin has %d skills, and may have %d: split it in two", len(paths), maxItems)
		return
	}
	taken := map[string]bool{}
	for _, found := range paths {
		p.readSkill(found, taken)
	}
}

// skillsIn lists a folder's manifests and subfolders.
func (p *Plugin) skillsIn(folder string) []string {
	return slices.DeleteFunc(p.children(folder), func(child string) bool { return p.files.File(child) != nil && !isData(child) })
}

func (p *Plugin) readSkill(found string, taken map[string]bool) {
	s := &Skill{Path: found, file: found}
	var err error
	if file := p.manifestAt(found); file != nil {
		s.Path, s.file = file.Path, file.Path
		err = p.readManifest(s, file)
	} else {
		err = p.readPackage(s)
	}
	if err != nil {
		p.Faults, p.unread = append(p.Faults, s.Locate(FaultsOf(err)...)...), append(p.unread, skill.Fold(stem(found)))
		return
	}
	if skill.Fold(s.Namespace) != skill.Fold(p.ID.Namespace) {
		p.refuse(Place{s.file, "/skill/namespace"}, "other_namespace",
			"the skill is in %s, and its plugin in %s: leave its namespace out", s.Namespace, p.ID.Namespace)
		p.unread = append(p.unread, skill.Fold(s.Name))
		return
	}
	for _, permission := range s.Permissions {
		if !manifest.PermissionAllowed(permission, p.Permissions) {
			p.refuse(Place{s.file, "/skill/permissions"}, "permission_not_declared",
				"%s asks for %q, which its plugin does not: add it to permissions in %s", s.Name, permission, p.File)
		}
	}
	if p.claimName(Place{s.file, "/skill"}, "skill", s.Name, taken) {
		p.Skills = append(p.Skills, s)
	}
}

func isSkillFile(name string) bool { return skillfile.IsSkill([]string{path.Base(name)}) }

// manifestAt returns the manifest at a path or in that folder, or nil if the folder is a package.
func (p *Plugin) manifestAt(found string) *bundle.File {
	if file := p.files.File(found); file != nil {
		return file
	}
	if slices.ContainsFunc(p.children(found), isSkillFile) {
		return nil
	}
	return p.dataFile(found + "/manifest")
}

func (p *Plugin) readManifest(s *Skill, file *bundle.File) (err error) {
	s.Source = file.Data
	// A file that cannot be read gets its faults from manifest.Parse.
	if written := new(Plugin).parse(file); written.Get("skill").IsObject() {
		spec := written.Get("skill")
		for _, field := range [][2]string{{"namespace", p.ID.Namespace}, {"version", cmp.Or(p.Version, placeholderVersion)}} {
			if spec.Get(field[0]).IsNull() {
				spec = spec.With(field[0], jsonyaml.Quote(field[1]))
				s.Source = []byte(written.With("skill", spec))
			}
		}
	}
	if s.Manifest, err = manifest.Parse(s.Source); err == nil {
		s.Kind = api.KindOf(&s.Spec)
	}
	return err
}

func (p *Plugin) readPackage(s *Skill) (err error) {
	var files []bundle.File
	for _, file := range p.files.Files {
		if rest, inside := strings.CutPrefix(file.Path, s.Path+"/"); inside {
			if !strings.Contains(rest, "/") && isSkillFile(rest) {
				s.file = file.Path // skill.yaml sorts after SKILL.md
			}
			file.Path = rest
			files = append(files, file)
		}
	}
	if s.Files, err = bundle.New(path.Base(s.Path), files); err != nil {
		return err
	}
	if s.Package, err = skillfile.Read(s.Files, skillfile.Options{Namespace: p.ID.Namespace}); err != nil {
		return err
	}
	s.Kind = s.Package.Kind
	s.Manifest, err = s.Package.Manifest(cmp.Or(s.Package.Version, p.Version, placeholderVersion))
	return err
}
