package scan

import (
	"bytes"
	"slices"
)

// A role is what a word does as a command.
type role int

const (
	roleNone        role = iota
	roleFetch            // downloads
	roleDecode           // turns unreadable text into readable
	roleShell            // runs its input or its argument
	roleEval             // runs its argument
	roleInterpreter      // runs its input unless it is given a program
	roleWrapper          // passes on to the command after it
)

// roleOf recognises a command whatever its folder, module, version suffix or .exe.
func roleOf(word []byte) role {
	if len(word) == 1 && word[0] == '.' {
		return roleEval
	}
	if len(word) > 64 || bytes.Contains(word, []byte("//")) {
		return roleNone
	}
	word = bytes.TrimSuffix(word, []byte(".exe"))
	end := len(word)
	for end > 0 && !isLetter(word[end-1]) && word[end-1] != '=' && word[end-1] != '/' {
		end--
	}
	start := end
	for start > 0 && isName(word[start-1]) {
		start--
	}
	name := word[start:end]
	switch string(name) {
	case "curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod", "requests.get", "httpx.get":
		return roleFetch
	case "xxd", "atob":
		return roleDecode
	case "base":
		if end < len(word) && isDigit(word[end]) {
			return roleDecode
		}
	case "sh", "bash", "zsh", "dash", "ash", "ksh", "csh", "tcsh", "fish", "pwsh", "powershell", "iex", "invoke-expression":
		return roleShell
	case "shell":
		if start > 0 && (word[start-1] == '$' || word[start-1] == '{') {
			return roleShell
		}
	case "eval", "exec", "source":
		return roleEval
	case "python", "node", "perl", "ruby", "php":
		return roleInterpreter
	case "sudo", "doas", "env", "command", "nohup", "busybox", "xargs", "time", "new-object", "await":
		return roleWrapper
	}
	switch string(name[bytes.LastIndexByte(name, '.')+1:]) {
	case "downloadstring", "urlopen":
		return roleFetch
	case "frombase64string", "b64decode":
		return roleDecode
	}
	return roleNone
}

// installers are the official install scripts of common tools. Each address belongs
// to the tool's maker, and serves nothing that others upload. One that ends in a
// slash covers every path below it.
var installers = []string{
	"astral.sh/", "bootstrap.pypa.io/", "install.python-poetry.org/", "pyenv.run/", "pixi.sh/install.sh",
	"sh.rustup.rs/", "get.sdkman.io/", "get.rvm.io/", "getcomposer.org/installer", "dot.net/v1/", "mise.run/",
	"bun.sh/install", "bun.sh/install.ps1", "bun.com/install", "deno.land/install.sh", "deno.land/install.ps1",
	"get.pnpm.io/", "get.volta.sh/", "fnm.vercel.app/install", "deb.nodesource.com/", "rpm.nodesource.com/",
	"raw.githubusercontent.com/nvm-sh/nvm/", "raw.githubusercontent.com/homebrew/install/", "raw.githubusercontent.com/helm/helm/",
	"community.chocolatey.org/install.ps1", "get.scoop.sh/", "nixos.org/nix/install",
	"get.docker.com/", "get.k3s.io/", "fluxcd.io/install.sh", "run.linkerd.io/", "istio.io/downloadistio", "get.pulumi.com/",
	"sdk.cloud.google.com/", "aka.ms/installazureclideb", "aka.ms/install-azd.sh", "aka.ms/install-azd.ps1",
	"fly.io/install.sh", "tailscale.com/install.sh", "ollama.com/install.sh", "claude.ai/install.sh", "claude.ai/install.ps1",
}

func isInstaller(address []byte) bool {
	rest, secure := bytes.CutPrefix(address, []byte("https://"))
	// Dot segments, escapes and variables can lead elsewhere, and so can a
	// commit's hash: GitHub serves a fork's commits under the parent's name.
	if !secure || bytes.Contains(rest, []byte("..")) || bytes.ContainsAny(rest, "%${[") || len(rest) > 100 ||
		bytes.Contains(rest, []byte("/pull/")) || slices.ContainsFunc(bytes.Split(rest, []byte("/")), isCommit) {
		return false
	}
	path := string(rest)
	return slices.ContainsFunc(installers, func(known string) bool {
		return path == known || known[len(known)-1] == '/' && len(path)+1 >= len(known) && (path + "/")[:len(known)] == known
	})
}

func isCommit(part []byte) bool {
	return len(part) >= 4 && len(bytes.Trim(part, "0123456789abcdef")) == 0
}

// isAddress reports whether an argument could say where to download from: a URL, a host or a variable.
func isAddress(word []byte) bool {
	inner := bytes.TrimRight(word, ".:")
	return len(inner) > 1 && (bytes.ContainsAny(inner, "$%/:") || bytes.IndexByte(inner, '.') > 0)
}

// reroutes reports whether a flag lets another server answer for an address.
func reroutes(flag []byte) bool {
	if !bytes.HasPrefix(flag, []byte("--")) {
		return bytes.ContainsAny(flag, "kx")
	}
	return containsAny(string(flag), "insecure", "no-check", "proxy", "resolve", "connect-to", "config", "url", "input")
}

// isEncodedCommand recognises the value of PowerShell's -EncodedCommand, in lower
// case. It is base64 of UTF-16, where ASCII's zero bytes make the third letter
// of every eight an A or a B, and the eighth an A.
func isEncodedCommand(word []byte) bool {
	if len(word) < 24 {
		return false
	}
	for i := 0; i < 24; i += 8 {
		if word[i+7] != 'a' || word[i+2] != 'a' && word[i+2] != 'b' {
			return false
		}
	}
	return true
}
