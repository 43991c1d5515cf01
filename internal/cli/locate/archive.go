package locate

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/collection"
	"skillshub/internal/format/skillfile"
)

// inArchive splits an archive into its skills. A package's limits apply to the whole of it.
func inArchive(archive []byte, label string) ([]Found, error) {
	whole, links, err := unpack(archive)
	if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Code == api.CodeTooLarge {
		return nil, api.Problemf(problem.Code, "%s; if it holds many skills, unpack it and publish the folder", problem.Detail)
	}
	if err != nil {
		return nil, err
	}
	var folders []string // each is "", or ends in a slash
	for _, file := range whole.Files {
		folder, name := path.Split(file.Path)
		hidden := slices.ContainsFunc(strings.Split(folder, "/"), collection.IsSkipped)
		if !hidden && skillfile.IsSkill([]string{name}) {
			folders = append(folders, folder)
		}
	}
	if len(folders) == 0 {
		return collection.ManifestsInArchive(whole, label), nil
	}
	slices.Sort(folders)
	var found []Found
	for _, folder := range slices.Compact(folders) {
		one := Found{Label: label, Open: func() (*bundle.Bundle, error) { return subpackage(whole, folder, links) }}
		if folder != "" {
			one.Label = collection.JoinLabel(label, path.Clean(folder))
		}
		found = append(found, one)
	}
	return found, nil
}

// subpackage makes a package of the files under a folder.
func subpackage(whole *bundle.Bundle, folder string, links []string) (*bundle.Bundle, error) {
	var faults []api.Fault
	for _, link := range links {
		if name, inside := strings.CutPrefix(link, folder); inside {
			faults = append(faults, api.Fault{File: name, Code: "link", Message: "it is a link: put a copy of its target in its place"})
		}
	}
	if err := api.Refuse(api.CodeInvalidPackage, faults...); err != nil {
		return nil, err
	}
	var files []bundle.File
	for _, file := range whole.Files {
		if name, inside := strings.CutPrefix(file.Path, folder); inside {
			file.Path = name
			files = append(files, file)
		}
	}
	if folder == "" {
		return bundle.New(whole.Folder, files)
	}
	return bundle.New(path.Base(folder), files)
}

// unpack leaves out the links in an archive and lists them, so that a link fails only the skills that contain it.
func unpack(archive []byte) (whole *bundle.Bundle, links []string, err error) {
	whole, refusal := bundle.Unpack(archive)
	if api.CodeOf(refusal) != api.CodeInvalidPackage {
		return whole, nil, refusal
	}
	var rest bytes.Buffer
	if bytes.HasPrefix(archive, []byte("PK")) {
		links, err = copyZip(&rest, archive)
	} else {
		links, err = copyTar(&rest, archive)
	}
	if err != nil || len(links) == 0 {
		return nil, nil, refusal
	}
	if whole, err = bundle.Unpack(rest.Bytes()); err != nil {
		return nil, nil, err
	}
	for i, link := range links {
		links[i] = strings.TrimPrefix(path.Clean(link), whole.Folder+"/")
	}
	return whole, links, nil
}

// copyZip copies all but the links, which it lists.
func copyZip(to io.Writer, archive []byte) (links []string, err error) {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	writer, size := zip.NewWriter(to), uint64(0)
	for _, file := range reader.File {
		// Entries may share their bytes, and would then be copied many times over.
		if size += min(file.CompressedSize64, bundle.MaxPacked+1); size > bundle.MaxPacked {
			return nil, zip.ErrFormat
		}
		if file.Mode()&fs.ModeSymlink != 0 {
			links = append(links, strings.ReplaceAll(file.Name, `\`, "/"))
		} else if err := writer.Copy(file); err != nil {
			return nil, err
		}
	}
	return links, writer.Close()
}

// copyTar copies all but the links, which it lists.
func copyTar(to io.Writer, archive []byte) (links []string, err error) {
	stream, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	packed := gzip.NewWriter(to)
	reader, writer := tar.NewReader(io.LimitReader(stream, 2*bundle.MaxUnpacked)), tar.NewWriter(packed)
	for left := int64(2 * bundle.MaxUnpacked); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return links, cmp.Or(writer.Close(), packed.Close())
		}
		if err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeSymlink || header.Typeflag == tar.TypeLink {
			links = append(links, header.Name)
			continue
		}
		// A sparse file is larger than the bytes that were read for it.
		if left -= header.Size; left < 0 {
			return nil, tar.ErrHeader
		}
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := io.CopyN(writer, reader, header.Size); err != nil {
			return nil, err
		}
	}
}
