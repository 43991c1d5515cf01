package manual

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubproc"
)

func TestTheTutorialPrintsWhatItShows(t *testing.T) {
	t.Parallel()
	followPage(t, "docs/tutorial.md")
}

func TestTheToolsetsPagePrintsWhatItShows(t *testing.T) {
	t.Parallel()
	followPage(t, "docs/call/toolsets.md")
}

// followPage runs a page's commands against a new demo hub.
func followPage(t *testing.T, name string) {
	t.Helper()
	markdown, err := fs.ReadFile(repository, name)
	require.NoError(t, err)
	steps := consoleSteps(string(markdown))
	require.NotEmpty(t, steps)

	hub := hubproc.Start(t, hubproc.Options{Flags: []string{"--demo"}})
	bin, folder := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(hubproc.Binary(t), filepath.Join(bin, "skillshub")))
	// No token is given: the tutorial says that the command finds it.
	env := []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + t.TempDir(),
		"SKILLSHUB_URL=" + hub.URL,
		"SKILLSHUB_DATA_DIR=" + hub.DataDir,
	}
	for _, step := range steps {
		shell := exec.CommandContext(t.Context(), "sh", "-c", step.command)
		shell.Dir, shell.Env = folder, env
		output, err := shell.CombinedOutput()
		require.Regexp(t, step.pattern(), singleSpaced(string(output)), step.command)
		require.Equal(t, step.showsError(), err != nil, "%s: %v", step.command, err)
	}
}

// step is a command, and the output that the page shows for it.
type step struct{ command, output string }

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

// consoleSteps reads a page's console blocks, where "$ " starts a command and "> " continues it.
func consoleSteps(markdown string) []step {
	var steps []step
	for _, block := range consoleBlock.FindAllStringSubmatch(markdown, -1) {
		for line := range strings.Lines(block[1]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				steps = append(steps, step{command: command})
			} else if more, ok := strings.CutPrefix(line, "> "); ok {
				steps[len(steps)-1].command += more
			} else {
				steps[len(steps)-1].output += line
			}
		}
	}
	return steps
}

// pattern matches the whole output. On the page, "..." stands for any text.
func (s step) pattern() string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(singleSpaced(s.output)), `\.\.\.`, ".*") + "$"
}

func (s step) showsError() bool { return strings.HasPrefix(s.output, "skillshub: ") }

// singleSpaced lets a table's column widths differ from the page's.
func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }
