package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// agent says where a program looks for skills, relative to a project and to the home folder.
type agent struct {
	names           []string
	project, global string
	// variable names an environment variable that, if set, replaces the parent of the global folder.
	variable string
}

var agents = []agent{
	{[]string{"claude-code", "claude"}, ".claude/skills", ".claude/skills", "CLAUDE_CONFIG_DIR"},
	{[]string{"codex"}, ".agents/skills", ".agents/skills", ""},
	{[]string{"hermes", "hermes-agent"}, ".hermes/skills", ".hermes/skills", "HERMES_HOME"},
	{[]string{"cursor"}, ".agents/skills", ".cursor/skills", ""},
	{[]string{"gemini-cli", "gemini"}, ".agents/skills", ".gemini/skills", ""},
	{[]string{"github-copilot", "copilot"}, ".agents/skills", ".copilot/skills", ""},
	{[]string{"opencode"}, ".agents/skills", ".config/opencode/skills", ""},
	{[]string{"openclaw"}, "skills", ".openclaw/skills", ""},
}

// Target is where the user asked for skills to go. It may be empty.
type Target struct {
	Agent, Dir string
	Global     bool
}

// Check reports an agent that is not known.
func (t Target) Check() error {
	var known []string
	for _, one := range agents {
		if t.Agent == "" || slices.Contains(one.names, t.Agent) {
			return nil
		}
		known = append(known, one.names[0])
	}
	return fmt.Errorf("the agent %q is not known: give one of %s, or its skills folder with --dir", t.Agent, strings.Join(known, ", "))
}

// Place returns the folder of the lock file, and the skills folder relative to it. A skills
// folder outside the project has a lock of its own, so that no lock names another machine's path.
func (t Target) Place(project string) (root, dir string, err error) {
	folder, err := t.folder(project)
	if err != nil {
		return "", "", err
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(project, folder)
	}
	top, err := filepath.Abs(project)
	if err != nil {
		return "", "", err
	}
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return "", "", err
	}
	if relative, err := filepath.Rel(top, absolute); err == nil && filepath.IsLocal(relative) && !t.Global {
		return project, filepath.ToSlash(relative), nil
	}
	return folder, ".", nil
}

func (t Target) folder(project string) (string, error) {
	if t.Dir != "" {
		return t.Dir, nil
	}
	if t.Global {
		home, err := os.UserHomeDir()
		one := t.agent(home)
		if moved := os.Getenv(one.variable); moved != "" {
			return filepath.Join(moved, "skills"), nil
		}
		return filepath.Join(home, one.global), err
	}
	if t.Agent != "" {
		return t.agent(project).project, nil
	}
	entries, err := ReadLock(project)
	return cmp.Or(append(dirsOf(entries), t.agent(project).project)...), err
}

// agent returns the one that is named or, failing that, the first with a folder in base.
func (t Target) agent(base string) agent {
	for _, one := range agents {
		_, err := os.Stat(filepath.Join(base, filepath.Dir(one.global)))
		if slices.Contains(one.names, t.Agent) || (t.Agent == "" && err == nil) {
			return one
		}
	}
	return agents[0]
}
