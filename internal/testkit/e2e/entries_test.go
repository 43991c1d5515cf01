//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
)

type files = map[string]string

const needsText = "params: [{name: text, type: string, required: true}]\n"

// tryScript publishes acme/NAME, whose skill.yaml ends with fields.
func (s scriptHub) tryScript(name, fields string, sources files) error {
	sources = maps.Clone(sources)
	sources["skill.yaml"] = "name: " + name + "\ndescription: A script.\ntimeout: 60\n" + fields
	_, err := s.hub.Admin().Publish(s.t.Context(), hubtest.Zip(sources), api.PublishOptions{Namespace: "acme"})
	return err
}

func TestE2EAnEntryThatCannotLoadIsRefused(t *testing.T) {
	t.Parallel()
	s := startScriptHub(t, hubproc.Options{})
	const run, answer = "def run(params):\n    return 1\n", `'{"status": "ok", "result": 1}'`
	for i, test := range []struct{ entry, source, refusal string }{
		{"run.py", "import os\n\ndef run(params:\n    return 1\n", `run.py, line 3: SyntaxError`},
		{"run.py", run + "return 2\n", `run.py, line 3: SyntaxError: 'return' outside`},
		{"run.py", "def run(params):\nreturn 1\n", `run.py, line 2: IndentationError`},
		{"run.py", "import json\nfrom lib import broken\n" + run, `lib/broken.py, line 2: SyntaxError`},
		{"run.py", "'Docs.'\nimport os, not_installed\n" + run, `run.py, line 2: No module named 'not_installed'`},
		{"run.py", "import re\nWORD = re.compile('a')\ndef main(params):\n    return 1\n", `no function named run`},
		{"run.py", "", `no function named run`},
		{"run.sh", "echo one\n\nfi\n", `run.sh: (line )?3: [Ss]yntax error`},
		{"run", "#!/usr/bin/env bash\n\nfi\n", `run: line 3: syntax error`},
		{"run.js", "const a = 1;\nconst b = ;\n", `run.js:2 .*SyntaxError: Unexpected token ';'$`},
		{"run.mjs", "import fs from 'fs';\n\nexport {nothing};\n", `run.mjs:3 .*SyntaxError`},

		// Each of these would fail if it were run.
		{"run.py", "raise SystemExit(1)\n" + run, ""},
		{"run.py", "import sys\nsys.path.append('vendor')\nimport vendored\n" + run, ""},
		{"run.py", "try:\n    import optional\nexcept ImportError:\n    exit(1)\n" + run, ""},
		{"run.py", "import lib.answers", ""},
		{"run.py", "def main():\n    return 1 / 0\nif __name__ == '__main__':\n    code = main()\n", ""},
		{"run", "#!/bin/bash\nshopt -s extglob\ncase a in @(a|b)) exit 1;; esac\n", ""},
		{"run.js", "process.exit(1)", ""},
	} {
		err := s.tryScript(fmt.Sprint("script", i), needsText+"entry: "+test.entry, files{
			test.entry: test.source, "lib/broken.py": "a = 1\nb = = 2\n", "lib/answers.py": "print(" + answer + ")\nexit(1)",
		})
		if problem := new(api.Problem); test.refusal == "" {
			assert.NoError(t, err, test.source)
		} else if assert.ErrorAs(t, err, &problem, test.source) {
			assert.Equal(t, []any{api.CodeSmokeFailed, api.ReasonSkillError}, []any{problem.Code, problem.Reason})
			assert.Regexp(t, test.refusal, problem.Detail)
		}
	}
	assert.ErrorContains(t, s.tryScript("no_params", "entry: run.py\nidempotent: true", files{"run.py": "def run(:"}), "line 1")
}

func TestE2EAScriptsErrorsReachItsCaller(t *testing.T) {
	t.Parallel()
	s := startScriptHub(t, hubproc.Options{})
	s.publish("plain", "timeout: 60")
	for returned, want := range map[string]string{
		`{"status": "error", "code": "NO_CITY", "message": "unknown"}`: "NO_CITY: unknown",
		`{"status": "error", "code": 404, "city": "Atlantis"}`:         "404: ",
		`{"status": "error", "error": "no rate"}`:                      "ERROR: no rate",
		`{"status": "error", "build": 7}`:                              `{"status":"error","build":7}`,
		`{"status": "paid", "code": "A1"}`:                             `{"status":"paid","code":"A1"}`,
	} {
		assert.Equal(t, want, s.eval("plain", "result = %s", returned))
	}

	cmd := exec.CommandContext(t.Context(), hubproc.Binary(t), "invoke", "acme/plain", "--params", `{"code": "1 / 0"}`)
	cmd.Env = []string{"SKILLSHUB_URL=" + s.hub.URL, "SKILLSHUB_TOKEN=" + s.hub.AdminToken}
	said, err := cmd.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(said), "the runner's log")
	assert.NotContains(t, string(said), "the hub's log")
	s.runner.Await("request_id=.+ZeroDivisionError")
}

func TestE2ESlowSmokeTestsKeepNoOtherPackageWaiting(t *testing.T) {
	t.Parallel()
	arrived, proceed := make(chan struct{}, 3), make(chan struct{})
	gate := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrived <- struct{}{}; <-proceed }))
	defer gate.Close()
	s := startScriptHub(t, hubproc.Options{Flags: []string{"--endpoint-allow", "127.0.0.1"}})
	const slow = "entry: run.py\nself_check: true\npermissions: [network.http]\n"
	waits := fmt.Sprintf("import urllib.request\ndef run(params): return urllib.request.urlopen(%q).status", gate.URL)

	var publishing sync.WaitGroup
	defer publishing.Wait()
	defer close(proceed)
	begin := func(publish func() error) {
		ended := make(chan struct{})
		publishing.Go(func() {
			defer close(ended)
			assert.NoError(t, publish())
		})
		select {
		case <-arrived:
		case <-ended:
			require.Fail(t, "a publish ended before its smoke test began")
		}
	}
	begin(func() error { return s.tryScript("first", slow, files{"run.py": waits}) })
	begin(func() error {
		return s.stage(files{
			"plugin.yaml": "name: kit\nversion: 1.0.0\npermissions: [network.http]", "skills/second/run.py": waits,
			"skills/second/skill.yaml": "name: second\ndescription: A script.\ntimeout: 60\n" + slow,
		})
	})
	begin(func() error { return s.tryScript("third", slow, files{"run.py": waits}) })

	notes := hubtest.Zip(files{"SKILL.md": hubtest.SkillMD("notes", "Takes notes.", "Write them down.")})
	_, err := s.hub.Admin().Publish(t.Context(), notes, api.PublishOptions{Namespace: "acme"})
	assert.NoError(t, err)
	assert.NoError(t, s.tryScript("quick", needsText+"entry: run.sh", files{"run.sh": "true"}))
}
