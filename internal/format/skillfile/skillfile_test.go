package skillfile_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/skillfile"
)

const (
	about   = "Looks up the exchange rate between two world currencies for today"
	minimal = "name: rate\ndescription: " + about + "\n"
)

type files = map[string]string

var inMoney = skillfile.Options{Namespace: "money"}

func pack(t require.TestingT, folder string, contents files) *bundle.Bundle {
	var loose []bundle.File
	for path, text := range contents {
		loose = append(loose, bundle.File{Path: path, Data: []byte(text)})
	}
	b, err := bundle.New(folder, loose)
	require.NoError(t, err)
	return b
}

func page(frontmatter string) files {
	return files{"SKILL.md": "---\n" + frontmatter + "---\nAsk for one pair.\n"}
}

func accept(t *testing.T, contents files) (*skillfile.Skill, *manifest.Manifest) {
	t.Helper()
	s, err := skillfile.Read(pack(t, "rate", contents), inMoney)
	require.NoError(t, err)
	m, err := s.Manifest("1.0.0")
	require.NoError(t, err)
	return s, m
}

func faults(t require.TestingT, err error) []api.Fault {
	problem, ok := errors.AsType[*api.Problem](err)
	require.True(t, ok, "want a refusal, got %v", err)
	require.Equal(t, api.CodeInvalidPackage, problem.Code)
	return problem.Errors
}

// placed gives each fault as "file:line code".
func placed(list []api.Fault) (places []string) {
	for _, fault := range list {
		places = append(places, fmt.Sprintf("%s %s", fault.Place(), fault.Code))
	}
	return places
}

func TestIsSkill(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{"SKILL.md": true, "skill.md": true, "skill.yaml": true, "skill.yml": true, "SKILLS.md": false, "USAGE.md": false} {
		assert.Equal(t, want, skillfile.IsSkill([]string{"README.md", name}), name)
	}
}

func TestAPackageNeedsASkillFileAtItsRoot(t *testing.T) {
	t.Parallel()
	_, err := skillfile.Read(pack(t, "", files{"README.md": "x"}), inMoney)
	assert.Equal(t, []string{"SKILL.md no_skill_file"}, placed(faults(t, err)))
	_, err = skillfile.Read(pack(t, "", files{"README.md": "x", "skills/rate/SKILL.md": "x"}), inMoney)
	assert.ErrorContains(t, err, `publish the folder "skills/rate"`)
}

func TestBothFilesMakeAScriptOnlyWithAnEntry(t *testing.T) {
	t.Parallel()
	for yaml, want := range map[string]api.Kind{
		minimal + "entry: main.py\n":  api.KindScript,
		minimal + "entry: SKILL.md\n": api.KindInstructions,
		"triggers: [rate]\n":          api.KindInstructions,
		"{{ a template":               api.KindInstructions,
	} {
		contents := page(minimal)
		contents["skill.yaml"], contents["main.py"] = yaml, ""
		s, m := accept(t, contents)
		assert.Equal(t, want, s.Kind, yaml)
		assert.Equal(t, "Ask for one pair.", m.Usage)
		assert.Equal(t, want == api.KindInstructions, assert.ObjectsAreEqual([]string{"skill.yaml not_a_script"}, placed(m.Warnings)), yaml)
	}

	contents := page(minimal)
	contents["skill.yaml"] = "entry: main.py\nparams: [\n"
	_, err := skillfile.Read(pack(t, "rate", contents), inMoney)
	assert.Equal(t, "skill.yaml", faults(t, err)[0].File, "a broken script is not quietly published as instructions")
}
