// Holdrate measures the share of a collection's skills that the scan would hold.
//
//	go run ./internal/domain/scan/holdrate FOLDER...
//
// A skill is a folder with a SKILL.md, and everything under it. Findings go to
// standard error, and a line for each collection to standard output.
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path"

	"skillshub/internal/domain/scan"
	"skillshub/internal/format/bundle"
)

func main() {
	for _, collection := range os.Args[1:] {
		if err := measure(collection); err != nil {
			log.Fatal(err)
		}
	}
}

func measure(collection string) error {
	root := os.DirFS(collection)
	var skills, held, noticed int
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "SKILL.md" {
			return err
		}
		folder := path.Dir(file)
		b, err := read(root, folder)
		if err != nil {
			return err
		}
		findings := scan.Package(b, path.Base(folder))
		for _, f := range findings {
			fmt.Fprintf(os.Stderr, "%s %s %s:%d\n", f.Severity, f.Rule, path.Join(collection, folder, f.File), f.Line)
		}
		skills++
		if scan.Severe(findings) {
			held++
		} else if len(findings) > 0 {
			noticed++
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s: %w", collection, err)
	}
	fmt.Printf("%s: %d skills, %d held (%.1f%%), %d with notices only\n",
		collection, skills, held, 100*float64(held)/float64(max(skills, 1)), noticed)
	return nil
}

// read takes every regular file, so that a skill counts even if publishing would refuse it.
func read(root fs.FS, folder string) (*bundle.Bundle, error) {
	skill, err := fs.Sub(root, folder)
	if err != nil {
		return nil, err
	}
	b := &bundle.Bundle{}
	return b, fs.WalkDir(skill, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(skill, file)
		b.Files = append(b.Files, bundle.File{Path: file, Data: data})
		return err
	})
}
