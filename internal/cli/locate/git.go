package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"skillshub/internal/format/collection"
)

var (
	// gitURL leaves out git's helper transports, such as ext::, which run programs.
	gitURL = regexp.MustCompile(`^((https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:[^:])`)
	// gitRef is a branch, a tag or a commit, and never an option or a refspec.
	gitRef   = regexp.MustCompile(`^[^-+\s:*][^\s:*]*$`)
	userInfo = regexp.MustCompile(`(https?://)[^/\s]*@`)
)

func redact(text string) string { return userInfo.ReplaceAllString(text, "$1") }

// inRepository fetches one commit of "URL" or "URL#ref".
func (f *Finder) inRepository(ctx context.Context, target string) ([]Found, error) {
	address, ref, _ := strings.Cut(target, "#")
	if ref = cmp.Or(ref, "HEAD"); !gitRef.MatchString(ref) {
		return nil, fmt.Errorf("%q is not a branch, a tag or a commit: write URL#main or URL#v1.0", ref)
	}
	scratch, err := os.MkdirTemp("", "skillshub-clone-")
	if err != nil {
		return nil, err
	}
	f.clones = append(f.clones, scratch)
	// A skill at the top may take its name from the folder's.
	clone := filepath.Join(scratch, collection.RepositoryName(address))
	if err := os.Mkdir(clone, 0o700); err != nil {
		return nil, err
	}
	// Unlike "clone --branch", a fetch takes a commit too.
	for _, step := range [][]string{
		{"init", "--quiet", "--template="},
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--", address, ref},
		{"-c", "core.autocrlf=false", "checkout", "--quiet", "--detach", "FETCH_HEAD"},
	} {
		if err := git(ctx, clone, step); err != nil {
			return nil, err
		}
	}
	return f.inFolder(clone, redact(target))
}

func git(ctx context.Context, folder string, args []string) error {
	command := exec.CommandContext(ctx, "git", args...) //nolint:gosec // the URL and the ref are checked, and follow "--"
	command.Dir, command.WaitDelay = folder, time.Second
	// Inside a git hook, these would point at the publisher's own repository.
	for _, variable := range os.Environ() {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR":
		default:
			command.Env = append(command.Env, variable)
		}
	}
	output, err := command.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("a git URL needs the git program: install it, or publish a zip of the repository")
	}
	if err != nil {
		return fmt.Errorf("git could not fetch it: %s", cmp.Or(redact(strings.TrimSpace(string(output))), err.Error()))
	}
	return nil
}
