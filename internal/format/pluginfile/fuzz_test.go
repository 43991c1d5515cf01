package pluginfile_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/pluginfile"
)

func FuzzPlugin(f *testing.F) {
	f.Add([]byte("name: kit\nversion: 1.10\nrequires: {hub: ^1, a/b: '>=2'}\nprovides: {hooks: [guard], jobs: [daily]}\n"),
		[]byte("event: before_skill_call\nwhen: params.n > 1\naction: {type: deny}\n"), []byte("- {name: daily, cron: '@daily', skill: a/b}\n"))
	f.Fuzz(func(t *testing.T, plugin, hook, jobs []byte) {
		files, err := bundle.New("kit", []bundle.File{{Path: "plugin.yaml", Data: plugin}, {Path: "hooks/guard.yaml", Data: hook}, {Path: "jobs.yaml", Data: jobs}})
		require.NoError(t, err)
		read, err := pluginfile.Read(files, "team")
		if err != nil {
			require.NotEmpty(t, api.CodeOf(err), "%v would be a 500", err)
		} else if len(read.Faults) == 0 {
			require.NoError(t, skill.CheckName(read.ID.Name))
			_, err = skill.ParseVersion(read.Version)
			require.NoError(t, err)
		}
	})
}
