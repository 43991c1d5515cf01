//go:build e2e

package runner

import (
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/format/bundle"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	os.Exit(m.Run())
}

func TestE2EEveryFormOfEntryRunsOnce(t *testing.T) {
	t.Parallel()
	box, err := sandbox.Open(t.Context(), sandbox.Options{})
	require.NoError(t, err)
	r, err := Open(box, Options{Limits: sandbox.Limits{Timeout: time.Minute}, MaxScripts: 64, CacheBytes: 1 << 20, Logger: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close()) })

	const (
		imports = "import json, sys\n"
		run     = "def run(params):\n    '''Doubles.'''\n    print('worked')\n    return params['n'] * 2\n"
		speak   = "print(json.dumps({'status': 'ok', 'result': run(json.load(sys.stdin)['params'])}))\n"
		guard   = "if __name__ == '__main__':\n    "
		shell   = `echo worked >&2; echo '{"status": "ok", "result": 42}'`
	)
	for name, test := range map[string]struct{ entry, source, code, says string }{
		"run":            {source: "print('loading')\n" + run},
		"windows":        {source: "\uFEFF#!/opt/bin/python\r\n" + strings.ReplaceAll(run, "\n", "\r\n")},
		"async":          {source: "async " + run},
		"sibling":        {entry: "./src/main.py", source: "import helper\ndef run(p): return helper.run(p)"},
		"imported run":   {entry: "src/json.py", source: "from helper import run"},
		"child's output": {source: "import os\ndef run(p):\n    os.system('echo worked')\n    return 42"},
		"context":        {source: "def run(params, context):\n    print('worked')\n    return context['answer']"},
		"renamed":        {source: "def run(p, ctx):\n    print('worked')\n    return ctx['answer']"},
		"keyword":        {source: "def run(p, *, context):\n    print('worked')\n    return context['answer']"},
		"own default":    {source: "def run(p, answer=42):\n    print('worked')\n    return answer"},
		"method":         {source: "class A:\n    def go(self, p):\n        print('worked')\n        return 42\nrun = A().go"},
		"dataclass":      {source: "from __future__ import annotations\nimport dataclasses, pickle\n@dataclasses.dataclass\nclass A:\n    n: int\n" + run + "pickle.dumps(A(1))"},
		"both":           {source: imports + run + guard + speak},
		"both, exiting":  {source: imports + run + guard + speak + "    sys.exit(0)"},
		"both, bare":     {source: imports + run + speak},
		"demonstration":  {source: run + guard + "print(run({'n': 1}))"},
		"look-alike":     {source: "def run(p):\n    print('worked', 'input', 'status')\n    return 42\n" + guard + "run({})"},
		"top level":      {source: imports + "from subprocess import run\nrun('echo worked >&2', shell=True)\n" + guard + "json.dump({'status': 'ok', 'result': json.load(sys.stdin)['params']['n'] * 2}, sys.stdout)"},
		"shell":          {entry: "my script.sh", source: shell},
		"shebang":        {entry: "-go", source: "#!/usr/bin/env -S bash -eu\n[[ 1 ]]; " + shell},
		"node":           {entry: "main.js", source: "console.error('worked'); console.log(JSON.stringify({status: 'ok', result: JSON.parse(require('fs').readFileSync(0)).params.n * 2}))"},

		"calls itself": {source: run + "run({'n': 1})", code: "INTERNAL", says: "leave the calling of run"},
		"refusal":      {source: "class Refusal(Exception): pass\ndef run(p):\n    print('worked')\n    raise Refusal('TOO_BIG', 'Give less.')", code: "TOO_BIG", says: "Give less."},
		"crash":        {source: "def run(p):\n    print('worked')\n    return 1 / 0", code: "INTERNAL", says: `main.py", line 3`},
		"not JSON":     {source: "def run(p):\n    print('worked')\n    return float('nan')", code: "INTERNAL", says: "JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if test.entry == "" {
				test.entry = "main.py"
			}
			outcome, err := r.Run(t.Context(), Call{
				ScriptCall: api.ScriptCall{
					Digest: name, Manifest: []byte(strings.Replace(needsAnInput, "main.sh", test.entry, 1)),
					Request: api.InvokeRequest{Params: []byte(`{"n": 21}`), Context: map[string]any{"answer": 42}},
				},
				Files: func() (*bundle.Bundle, error) {
					return bundle.New("", []bundle.File{{Path: test.entry, Data: []byte(test.source)}, {Path: "src/helper.py", Data: []byte(run)}})
				},
			})
			require.NoError(t, err)
			assert.Equal(t, test.code, outcome.Envelope.Code, outcome.Stderr)
			assert.Equal(t, 1, strings.Count(outcome.Stderr, "worked"), outcome.Stderr)
			assert.Contains(t, outcome.Envelope.Message+outcome.Stderr, test.says)
			assert.NotContains(t, outcome.Stderr, "<string>")
			if test.code == "" {
				assert.Equal(t, "42", string(outcome.Envelope.Result))
			}
		})
	}
}
