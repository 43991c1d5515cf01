package runner

import _ "embed"

// The programs that stand between the runner and a Python entry.
var (
	//go:embed python/prelude.py
	pythonPrelude string
	//go:embed python/launch.py
	pythonLaunch string
	//go:embed python/imports.py
	pythonImports string
	//go:embed python/check.py
	pythonCheck string
	//go:embed python/hook.py
	pythonHook string
)

func pythonArguments(program string) []string {
	return []string{"-B", "-X", "utf8", "-c", pythonPrelude + program}
}
