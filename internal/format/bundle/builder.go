package bundle

import (
	"cmp"
	"io"
	"io/fs"
	"slices"
	"strings"

	"skillshub/api"
)

const (
	// maxEntries counts folders and junk too. macOS adds a "._" twin to each file.
	maxEntries = 10 * MaxFiles
	maxFaults  = 100
)

// builder checks and collects the entries of an archive or a folder, one at a time.
// It gathers faults and continues, but an exceeded limit is an error that stops the reading.
type builder struct {
	keepJunk bool

	entries int
	size    int
	files   []File
	faults  []api.Fault
}

// add checks one entry, and opens it only if it will be kept.
func (b *builder) add(name string, mode fs.FileMode, open func() (io.ReadCloser, error)) error {
	path, wanted, err := b.checkEntry(name, mode)
	if !wanted {
		return err
	}
	content, err := open()
	if err != nil {
		return err
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, int64(MaxUnpacked-b.size+1)))
	if err != nil {
		return err
	}
	return b.keep(File{Path: path, Data: data, Executable: mode&0o100 != 0})
}

// checkEntry checks an entry's name and type, and returns its clean path.
func (b *builder) checkEntry(name string, mode fs.FileMode) (path string, wanted bool, err error) {
	if b.entries++; b.entries > maxEntries {
		return "", false, tooLarge(name,
			"is over the limit of %d entries, counting folders and ignored files: leave out .git and what the skill does not need",
			maxEntries)
	}
	if len(name) > maxEntryName {
		b.record(checkLength(name))
		return "", false, nil
	}
	names := parts(name)
	switch {
	case b.record(checkInside(name)):
	case !b.keepJunk && slices.ContainsFunc(names, isJunk):
	case b.record(checkCharacters(name)):
	case mode.IsDir():
	case mode&fs.ModeSymlink != 0:
		b.record(faultf(name, "link", "is a link: put a copy of its target in its place"))
	case !mode.IsRegular():
		b.record(faultf(name, "special_file", "is a device, pipe or socket, not a regular file: remove it"))
	case len(names) == 0:
		b.record(faultf(name, "invalid_name", "is a file with no name: name it or remove it"))
	default:
		return strings.Join(names, "/"), true, nil
	}
	return "", false, nil
}

// keep stores a file that has passed checkEntry.
func (b *builder) keep(file File) error {
	if len(b.files) == MaxFiles {
		return tooLarge(file.Path,
			"is over the limit of %d files: leave out what the skill does not need, such as installed dependencies", MaxFiles)
	}
	if b.size += len(file.Data); b.size > MaxUnpacked {
		return tooLarge(file.Path,
			"takes the package over %d MiB unpacked: leave out large files, or have the skill fetch them", MaxUnpacked>>20)
	}
	if file.Data == nil {
		file.Data = []byte{}
	}
	b.files = append(b.files, file)
	return nil
}

// record records a fault, and reports whether there was one.
func (b *builder) record(fault *api.Fault) bool {
	if fault != nil && len(b.faults) < maxFaults {
		b.faults = append(b.faults, *fault)
	}
	return fault != nil
}

// stripWrapper strips the folder that holds every file, if one does, and returns its name.
func (b *builder) stripWrapper() string {
	if len(b.files) == 0 {
		return ""
	}
	folder, _, _ := strings.Cut(b.files[0].Path, "/")
	if slices.ContainsFunc(b.files, func(file File) bool { return !strings.HasPrefix(file.Path, folder+"/") }) {
		return ""
	}
	for i := range b.files {
		b.files[i].Path = b.files[i].Path[len(folder)+1:]
	}
	return folder
}

// finish checks the final paths, alone and against each other.
func (b *builder) finish(folder string) (*Bundle, error) {
	slices.SortFunc(b.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	taken := layout{}
	for _, file := range b.files {
		// With "./" or a wrapper gone, "C:" may have come to the front.
		if !b.record(cmp.Or(checkLength(file.Path), checkInside(file.Path))) {
			b.record(taken.claim(file.Path))
		}
	}
	if len(b.files) == 0 && len(b.faults) == 0 {
		b.faults = []api.Fault{api.Faultf("", "empty", "the package has no files: pack the folder that holds SKILL.md or skill.yaml")}
	}
	if err := api.Refuse(api.CodeInvalidPackage, b.faults...); err != nil {
		return nil, err
	}
	if !canWrap(folder) {
		folder = ""
	}
	return &Bundle{Folder: folder, Files: b.files}, nil
}

// canWrap reports whether Unpack would accept and strip a wrapper of this name.
func canWrap(folder string) bool {
	return folder != "." && !strings.Contains(folder, "/") && !isJunk(folder) &&
		cmp.Or(checkLength(folder), checkInside(folder), checkCharacters(folder)) == nil
}

func tooLarge(name, format string, args ...any) error {
	return api.Refuse(api.CodeTooLarge, *faultf(name, "too_large", format, args...))
}
