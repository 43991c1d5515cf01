//go:build e2e

package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
)

const (
	runs    = "\ndef run(params): return 42\n"
	answers = `print('{"status": "ok", "result": 42}')`
)

var library = files{
	"broken/__init__.py": "from .core import f", "broken/core.py": "\ndef f(:", "flat.py": "from .lib import a",
	"lib/__init__.py": "from . import a", "lib/a.py": "from .deep.b import X", "lib/deep/b.py": "from .. import c\nX = 1", "lib/c.py": "",
	"vendor/vendored.py": "", "speaker.py": "def main(): " + answers,
	"paths.py":         "import os, sys\nVENDOR = os.environ['SKILL_DIR'] + '/vendor'\ndef add(): sys.path.append(VENDOR)",
	"bootstrap.py":     "import paths\npaths.add()",
	"lazy/__init__.py": "def plot(): pass", "lazy/plot.py": "import absent",
}

func TestE2EPythonThatCannotRunIsRefused(t *testing.T) {
	t.Parallel()
	r := sandboxed(t)
	const logs = "import logging, sys, lib\nlog = logging.getLogger()\nlogging.basicConfig(stream=sys.stderr)\n"
	for source, want := range map[string]string{
		"from broken import f" + runs:                              "broken/core.py, line 2: SyntaxError",
		"from .broken import f" + runs:                             "broken/core.py, line 2: SyntaxError",
		"from .absent import f" + runs:                             "line 1: No module named '.absent'",
		"import lib.absent" + runs:                                 "line 1: No module named 'lib.absent'",
		"from .. import lib" + runs:                                "line 1: this relative import leaves",
		"import flat" + runs:                                       "flat.py, line 1: this relative import leaves",
		logs + "import absent" + runs:                              "line 4: No module named 'absent'",
		"import subprocess, lib, absent" + runs:                    "line 1: No module named 'absent'",
		"def run(): pass":                                          "line 1: run cannot be called",
		"def run(a, b, c): pass":                                   "line 1: run cannot be called",
		"def run(**params): pass":                                  "line 1: run cannot be called",
		"def run(p, *, key): pass":                                 "line 1: run cannot be called",
		"def run(): pass\nif __name__ == '__main__': print(run())": "line 1: run cannot be called",
		"from hermes.utils import log\n" + hookHead + "pass":       "line 1: the runner provides only",
		"from hermes import utils\n" + hookHead + "pass":           "line 1: the runner provides only",
		importsAgent + decorator + "def f(name, params): pass":     "line 3: a hook is called with one argument",
		importsAgent + decorator + "def f(): pass":                 "line 3: a hook is called with one argument",
	} {
		assert.Regexp(t, "^refused: .*"+want, testScript{source: source, others: library}.answer(t, r), source)
	}
}

func TestE2EPythonThatRunsIsNotRefused(t *testing.T) {
	t.Parallel()
	r := sandboxed(t)
	const vendor, uses = "__file__[:-6] + 'vendor'", "\nimport vendored" + runs
	for _, source := range []string{
		"import lib.deep.b" + runs,
		"from lazy import plot" + runs,
		"import sys\nsys.path += [" + vendor + "]" + uses,
		"import sys as s\ns.path.append(" + vendor + ")" + uses,
		"from sys import path\npath.append(" + vendor + ")" + uses,
		"from sys import path\npath += [" + vendor + "]" + uses,
		"from site import addsitedir\naddsitedir(" + vendor + ")" + uses,
		"import sys\nsys.modules['vendored'] = 1" + uses,
		"import paths\npaths.add()" + uses,
		"import bootstrap" + uses,
		"try:\n    import bootstrap\nexcept ImportError:\n    pass" + uses,
		answers + "\nexit()" + uses,
		"def run(): " + answers + "\nrun()",
		"import sys\ndef run(): sys.stdin.read(); print('{\"%s\": \"ok\", \"result\": 42}' % 'status')\nif __name__ == '__main__': run()",
		"import speaker\ndef run(a, b, c): pass\ncode = speaker.main()",
		"import speaker\ncode = speaker.main()",
		"def run(): pass\nrun = lambda p: 42",
		"def run(*args): return 42",
		"def run(): pass" + runs,
	} {
		assert.Equal(t, "42", testScript{source: source, others: library}.answer(t, r), source)
	}
	for _, s := range []testScript{
		{source: "import hermes.agent\nfrom skillshub import HookContext\n" + hookHead + "pass"},
		{source: "from hermes.utils import log\n" + hookHead + "pass", others: files{"hermes/utils.py": "log = print"}},
		{source: importsAgent + decorator + "@(lambda f: lambda ctx: f(1, 2))\ndef f(a, b): pass"},
	} {
		s.hook = &api.ScriptHook{Function: "f"}
		assert.JSONEq(t, `{"verdict":"allow"}`, s.answer(t, r), s.source)
	}
}

func TestE2EAJavaScriptEntryMustParseInOneFormat(t *testing.T) {
	t.Parallel()
	r := sandboxed(t)
	const answers = "console.log(JSON.stringify({status: 'ok', result: 42}));\n"
	for source, want := range map[string]string{
		"import fs from 'fs';\nconst a = {;\n":                            `^refused: .*run.js:2 .*SyntaxError: Unexpected token ';'$`,
		"#!/usr/bin/env node\nimport fs from 'fs';\nawait 1;\n" + answers: "^42$",
		"with (Math) { var package = 010; }\n" + answers + "return;":      "^42$",
	} {
		assert.Regexp(t, want, testScript{entry: "run.js", source: source}.answer(t, r), source)
	}
}
