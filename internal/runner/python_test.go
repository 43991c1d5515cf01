//go:build e2e

package runner

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/format/bundle"
)

const (
	importsAgent = "from hermes.agent import agent\n"
	decorator    = "@agent.hook('after_skill_call')\n"
	hookHead     = importsAgent + decorator + "def f(ctx):\n    "
)

type files = map[string]string

// A testScript is a package, and how to call it. Its entry defaults to run.py.
type testScript struct {
	entry, source, params, outputSchema string
	others                              files
	hook                                *api.ScriptHook
}

func sandboxed(t *testing.T) *Runner {
	t.Helper()
	box, err := sandbox.Open(t.Context(), sandbox.Options{})
	require.NoError(t, err)
	r, err := Open(box, Options{
		Limits: sandbox.Limits{Timeout: time.Minute}, MaxScripts: 4, CacheBytes: 1 << 20, Logger: slog.New(slog.DiscardHandler),
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close()) })
	return r
}

// run checks the entry, as a publish does, and then calls it.
func (s testScript) run(t *testing.T, r *Runner) (Outcome, error) {
	t.Helper()
	entry, output := cmp.Or(s.entry, "run.py"), ""
	if s.outputSchema != "" {
		output = `, "output_schema": ` + s.outputSchema
	}
	contents := []bundle.File{{Path: entry, Data: []byte(s.source)}}
	for name, source := range s.others {
		contents = append(contents, bundle.File{Path: name, Data: []byte(source)})
	}
	return r.Run(t.Context(), Call{
		ScriptCall: api.ScriptCall{
			Digest: rand.Text(), CheckEntry: true, Hook: s.hook,
			Manifest: fmt.Appendf(nil, `{"skill": {"namespace": "acme", "name": "job", "version": "1.0.0", "entry": %q,
				"timeout_ms": 60000, "input_schema": {"type": "object"}%s}}`, entry, output),
			Request: api.InvokeRequest{Params: []byte(s.params), Context: map[string]any{"answer": 42}},
		},
		Files: func() (*bundle.Bundle, error) { return bundle.New("", contents) },
	})
}

// answer returns the result, or else the status, code and message.
func (s testScript) answer(t *testing.T, r *Runner) string {
	t.Helper()
	outcome, err := s.run(t, r)
	if err != nil {
		return "refused: " + err.Error()
	}
	if e := outcome.Envelope; e.Status != api.StatusOK {
		t.Log(outcome.Stderr)
		return fmt.Sprintf("%s %s: %s", e.Status, e.Code, e.Message)
	}
	return string(outcome.Envelope.Result)
}

func TestE2EOnlyTheSystemsPermissionErrorIsNoDenial(t *testing.T) {
	t.Parallel()
	r := sandboxed(t)
	const classes = "\nclass Quota(PermissionError): pass\nclass Worded(PermissionError):\n    def __str__(self): return 'ask Ada'\n"
	for raised, want := range map[string]string{
		`PermissionError("over quota")`:           "over quota",
		`PermissionError(403, "over quota")`:      "403: over quota",
		`PermissionError("over quota", "pay", 3)`: "over quota: pay: 3",
		`Quota(["ada"], 100)`:                     "['ada']: 100",
		`Worded("ada", 100)`:                      "ask Ada",
	} {
		for function, head := range map[string]string{"f": hookHead, "": "def run(event): "} {
			s := testScript{source: head + "raise " + raised + classes, hook: &api.ScriptHook{Function: function}}
			assert.Equal(t, `{"verdict":"deny","message":"`+want+`"}`, s.answer(t, r))
		}
	}
	s := testScript{source: hookHead + "import os; os.mkdir('locked', 0); open('locked/log', 'w')", hook: &api.ScriptHook{Function: "f"}}
	assert.Contains(t, s.answer(t, r), "HOOK_RAISED: PermissionError: [Errno 13]")
}

func TestE2EAHookKeepsTheTextOfNumbersThatItLeavesAlone(t *testing.T) {
	t.Parallel()
	r := sandboxed(t)
	const numbers = `[1.000000000000000001,1e400,1.10,-0,12345678901234567890123,{"é":2E+3}]`
	for function, source := range map[string]string{
		"f": hookHead + "ctx.result['n'] *= 2; ctx.result[7] = (True,)",
		"":  "def run(event): return {'verdict': 'allow', 'result': {**event['result'], 'n': event['result']['n'] * 2, 7: (True,)}}",
	} {
		s := testScript{source: source, hook: &api.ScriptHook{Function: function}}
		s.params = `{"result": {"all": ` + numbers + `, "n": 1.250}}`
		assert.Contains(t, s.answer(t, r), `"result":{"all":`+numbers+`,"n":2.5,"7":[true]}`)
	}
}

func TestE2EADecoratedRunGetsItsContext(t *testing.T) {
	t.Parallel()
	r := sandboxed(t)
	const decorators = `import functools
def adding(*more, **named):
    return lambda f: functools.wraps(f)(lambda *a, **k: f(*a, *more, **k, **named))
`
	for source, want := range map[string]string{
		"@adding()\ndef run(params, context): return context['answer']":                                 "42",
		"@adding()\n@adding()\nasync def run(p, ctx, more=1): return ctx['answer'] + more":              "43",
		"@adding()\ndef run(p=None, context=None): return context['answer']":                            "42",
		"@adding()\ndef run(p, *, context, more=1): return context['answer'] + more":                    "43",
		"class A:\n    @adding()\n    def go(self, p, context): return context['answer']\nrun = A().go": "42",
		"@adding()\ndef run(p, own=7): return own":                                                      "7",
		"@adding(7)\ndef run(p, database): return database":                                             "7",
		"@adding(context=7)\ndef run(p, context): return context":                                       "7",
		"@adding(3, 4)\ndef run(p, b, c): return b + c":                                                 "7",
	} {
		assert.Equal(t, want, testScript{source: decorators + source}.answer(t, r), source)
	}
}

func TestE2EAnEntryMayImportRelatively(t *testing.T) {
	t.Parallel()
	r := sandboxed(t)
	others := files{"util.py": "X = 1", "hooks/__init__.py": "print('loading')\nY = 3", "hooks/util.py": "from . import Y\nX = Y - 1"}
	for want, s := range map[string]testScript{
		"1": {source: "from .util import X\ndef run(p): return X"},
		"2": {entry: "hooks/a.py", source: "def run(p):\n    from . import util\n    return util.X"},
		`{"verdict":"allow","result":2}`: {
			entry: "hooks/a.py", source: "from .util import X\n" + hookHead + "ctx.result = X", hook: &api.ScriptHook{Function: "f"},
		},
		// A fallback keeps its one copy of the module.
		`"util"`: {source: "try:\n    from . import util\nexcept ImportError:\n    import util\ndef run(p): return util.__name__"},
		`"run"`:  {source: "if __package__:\n    from . import nothing\ndef run(p): return __name__"},
	} {
		s.others = others
		assert.Equal(t, want, s.answer(t, r))
	}
}
