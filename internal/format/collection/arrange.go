package collection

import (
	"cmp"
	"fmt"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/skillfile"
)

const (
	// FirstVersion is what the hub gives a new package that names none.
	FirstVersion = "0.1.0"
	// CodeDuplicateName is the error of a package whose name an earlier one has.
	CodeDuplicateName api.Code = "DUPLICATE_NAME"
)

// Item is one manifest or package to publish.
type Item struct {
	Found
	Err error
	// SameAs is the label of an identical package, which is handled in this one's place.
	SameAs string

	// These are set for a manifest or package that could be read.
	ID    skill.ID
	Needs []skill.Dependency

	// The rest is set only for a package.
	Digest string
	// RenamedFrom is the name in its file, if another package has that too and this one takes its folder's.
	RenamedFrom string
	folder      string
}

// ReadFunc checks the skill file of a package.
type ReadFunc func(*bundle.Bundle) (*skillfile.Skill, error)

// Identify reads the name and the dependencies of what was found.
func Identify(found Found, read ReadFunc) *Item {
	item := &Item{Found: found}
	if found.Open != nil {
		item.Err = item.identifyPackage(read)
	} else if parsed, err := manifest.ParseIgnoringEndpoint(found.Manifest); err == nil {
		item.ID, item.Needs = parsed.ID(), parsed.Needs
	}
	return item
}

func (item *Item) identifyPackage(read ReadFunc) error {
	files, err := item.Open()
	if err != nil {
		return err
	}
	described, err := read(files)
	if err != nil {
		return err
	}
	parsed, err := described.Manifest(cmp.Or(described.Version, FirstVersion))
	if err != nil {
		return err
	}
	item.ID, item.Needs, item.folder = described.ID, parsed.Needs, strings.ToLower(files.Folder)
	item.Digest = bundle.Digest(bundle.Document(described.ID, described.Version, files.Listing()))
	return nil
}

// Arrange gives each package a name of its own, or an error, and orders each item after its dependencies.
func Arrange(items []*Item) []*Item {
	renameForks(items)
	assignNames(items)
	return dependenciesFirst(items)
}

// renameForks names a package after its folder if another has the same name. Forks in a collection often keep the original's name.
func renameForks(items []*Item) {
	claims := map[string]int{}
	for _, item := range items {
		if item.Digest != "" {
			claims[item.ID.Key()]++
		}
	}
	for _, item := range items {
		folderGivesNewName := skill.CheckName(item.folder) == nil && skill.Fold(item.folder) != skill.Fold(item.ID.Name)
		if item.Digest != "" && claims[item.ID.Key()] > 1 && folderGivesNewName {
			item.RenamedFrom, item.ID.Name = item.ID.Name, item.folder
		}
	}
}

// assignNames gives each name to the first package that has it. Otherwise the later ones would be published as versions of the first.
func assignNames(items []*Item) {
	owners := map[string]*Item{}
	for _, item := range items {
		switch owner := owners[item.ID.Key()]; {
		case item.Digest == "":
		case owner == nil:
			owners[item.ID.Key()] = item
		case owner.Digest == item.Digest:
			item.SameAs = owner.Label
		default:
			item.Err = &api.Problem{Code: CodeDuplicateName, Title: "Two skills have one name", Errors: []api.Fault{}, Detail: fmt.Sprintf(
				"%s has the name %q too, and other files: change this one's name, or publish it alone with --name", owner.Label, item.ID.Name)}
		}
	}
}

// dependenciesFirst keeps the order of the items that share a name, such as the versions of one skill.
func dependenciesFirst(items []*Item) (ordered []*Item) {
	named := map[string][]*Item{}
	for _, item := range items {
		if item.ID.Name != "" {
			named[item.ID.Key()] = append(named[item.ID.Key()], item)
		}
	}
	seen := map[*Item]bool{}
	var add func(*Item)
	add = func(item *Item) {
		if seen[item] {
			return
		}
		seen[item] = true
		for _, need := range item.Needs {
			for _, needed := range named[need.ID.Key()] {
				add(needed)
			}
		}
		ordered = append(ordered, item)
	}
	for _, item := range items {
		add(item)
	}
	return ordered
}
