package cli

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// completeWord is the first argument with which the scripts below call the program. The words typed so far follow it.
const completeWord = "__complete"

// The scripts ask the program, so they never go out of date. When it offers nothing, they offer file names.
var completionScripts = map[string]string{
	"bash": `_skillshub() {
	local IFS=$'\n'
	COMPREPLY=($("${COMP_WORDS[0]}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _skillshub skillshub
`,
	"zsh": `#compdef skillshub
_skillshub() {
	local -a offers
	offers=(${(f)"$(${words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#offers )); then compadd -a offers; else _files; fi
}
if [[ $funcstack[1] == _skillshub ]]; then _skillshub "$@"; else compdef _skillshub skillshub; fi
`,
	"fish": `function __skillshub_complete
	set -l words (commandline -opc)
	set -l current (commandline -ct)
	set -l offers ($words[1] __complete $words[2..] "$current" 2>/dev/null)
	if set -q offers[1]
		printf '%s\n' $offers
	else
		__fish_complete_path "$current"
	end
end
complete -c skillshub -f -a '(__skillshub_complete)'
`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Run(out *Output) error {
	out.write(completionScripts[c.Shell])
	return nil
}

// complete returns the commands, flags or fixed values that the last word could become.
func complete(node *kong.Node, words []string) []string {
	if len(words) == 0 || slices.Contains(words[:len(words)-1], "--") {
		return nil
	}
	typed, current := words[:len(words)-1], words[len(words)-1]
	if len(typed) > 0 && typed[0] == "help" {
		typed = typed[1:]
	}
	var awaited *kong.Flag
	for _, word := range typed {
		child := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word })
		switch {
		case word == "=": // bash makes three words of --flag=value
		case awaited != nil:
			awaited = nil
		case child >= 0:
			node = node.Children[child]
		default:
			awaited = flagWithValue(node, word)
		}
	}
	return slices.DeleteFunc(offers(node, awaited, current), func(offer string) bool {
		return offer == "" || !strings.HasPrefix(offer, current)
	})
}

func flagWithValue(node *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		if !flag.IsBool() && (word == "--"+flag.Name || word == "-"+string(flag.Short)) {
			return flag
		}
	}
	return nil
}

func offers(node *kong.Node, awaited *kong.Flag, current string) (words []string) {
	switch {
	case awaited != nil:
		// "offers" is for a flag whose values are checked elsewhere, or that takes others too.
		return append(awaited.EnumSlice(), strings.Fields(awaited.Tag.Get("offers"))...)
	case strings.HasPrefix(current, "-"):
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			if words = append(words, "--"+flag.Name); flag.Tag.Negatable != "" {
				words = append(words, "--no-"+flag.Name)
			}
		}
	case len(node.Positional) > 0:
		return node.Positional[0].EnumSlice()
	default:
		for _, child := range node.Children {
			if !child.Hidden {
				words = append(words, child.Name)
			}
		}
	}
	return words
}
