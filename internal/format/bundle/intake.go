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

// intake applies the rules to the entries of any source, one at a time.
// Faults are gathered; a broken limit is an error, and ends the reading.
type intake struct {
	keepJunk bool

	entries int
	size    int
	files   []File
	faults  []api.Fault
}

// add takes in one entry, and opens it only if its content is wanted.
func (in *intake) add(name string, mode fs.FileMode, open func() (io.ReadCloser, error)) error {
	path, wanted, err := in.admit(name, mode)
	if !wanted {
		return err
	}
	content, err := open()
	if err != nil {
		return err
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, int64(MaxUnpacked-in.size+1)))
	if err != nil {
		return err
	}
	return in.keep(File{Path: path, Data: data, Executable: mode&0o100 != 0})
}

// admit judges an entry by its name and type, and returns its clean path.
func (in *intake) admit(name string, mode fs.FileMode) (path string, wanted bool, err error) {
	if in.entries++; in.entries > maxEntries {
		return "", false, tooLarge(name, "is past the limit of %d entries, counting folders and junk: leave out .git and what the skill does not need", maxEntries)
	}
	if len(name) > maxEntryName {
		in.note(checkLength(name))
		return "", false, nil
	}
	names := parts(name)
	switch {
	case in.note(checkPlace(name)):
	case !in.keepJunk && slices.ContainsFunc(names, isJunk):
	case in.note(checkSpelling(name)):
	case mode.IsDir():
	case mode&fs.ModeSymlink != 0:
		in.note(faultf(name, "link", "is a link: put a copy of its target in its place"))
	case !mode.IsRegular():
		in.note(faultf(name, "special_file", "is a device, pipe or socket, not a regular file: remove it"))
	case len(names) == 0:
		in.note(faultf(name, "invalid_name", "is a file with no name: name it or remove it"))
	default:
		return strings.Join(names, "/"), true, nil
	}
	return "", false, nil
}

// keep stores an admitted file.
func (in *intake) keep(file File) error {
	if len(in.files) == MaxFiles {
		return tooLarge(file.Path, "is past the limit of %d files: leave out what the skill does not need, such as installed dependencies", MaxFiles)
	}
	if in.size += len(file.Data); in.size > MaxUnpacked {
		return tooLarge(file.Path, "takes the package past %d MiB unpacked: leave out large files, or have the skill fetch them", MaxUnpacked>>20)
	}
	if file.Data == nil {
		file.Data = []byte{}
	}
	in.files = append(in.files, file)
	return nil
}

// note records a fault, and reports whether there was one.
func (in *intake) note(fault *api.Fault) bool {
	if fault != nil && len(in.faults) < maxFaults {
		in.faults = append(in.faults, *fault)
	}
	return fault != nil
}

// unwrap strips the folder that holds every file, if one does, and returns its name.
func (in *intake) unwrap() string {
	if len(in.files) == 0 {
		return ""
	}
	folder, _, _ := strings.Cut(in.files[0].Path, "/")
	if slices.ContainsFunc(in.files, func(file File) bool { return !strings.HasPrefix(file.Path, folder+"/") }) {
		return ""
	}
	for i := range in.files {
		in.files[i].Path = in.files[i].Path[len(folder)+1:]
	}
	return folder
}

// finish checks the final paths, alone and against each other.
func (in *intake) finish(folder string) (*Bundle, error) {
	slices.SortFunc(in.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	taken := layout{}
	for _, file := range in.files {
		// With "./" or a wrapper gone, "C:" may have come to the front.
		if !in.note(cmp.Or(checkLength(file.Path), checkPlace(file.Path))) {
			in.note(taken.claim(file.Path))
		}
	}
	if len(in.files) == 0 && len(in.faults) == 0 {
		in.faults = []api.Fault{api.Faultf("", "empty", "the package has no files: pack the folder that holds SKILL.md or skill.yaml")}
	}
	if err := api.Refuse(api.CodeInvalidPackage, in.faults...); err != nil {
		return nil, err
	}
	if !canWrap(folder) {
		folder = ""
	}
	return &Bundle{Folder: folder, Files: in.files}, nil
}

// canWrap reports whether Unpack would accept and strip a wrapper of this name.
func canWrap(folder string) bool {
	return folder != "." && !strings.Contains(folder, "/") && !isJunk(folder) &&
		cmp.Or(checkLength(folder), checkPlace(folder), checkSpelling(folder)) == nil
}

func tooLarge(name, format string, args ...any) error {
	return api.Refuse(api.CodeTooLarge, *faultf(name, "too_large", format, args...))
}
