package cli

import (
	"slices"

	"github.com/alecthomas/kong"
)

// readers are the sections of --help. Each command names one in its group tag.
var readers = []kong.Group{
	{Key: "use", Title: "For those who use skills:"},
	{Key: "publish", Title: "For those who write and publish them:"},
	{Key: "own", Title: "For the owners of published skills:"},
	{Key: "admin", Title: "For admins:"},
	{Key: "operate", Title: "For those who run a hub:"},
	{Key: "shell", Title: "For everyone:"},
}

// helpCommand is only listed: withHelpFlag answers it.
type helpCommand struct {
	Command []string `arg:"" optional:"" help:"A command, such as 'token create'."`
}

// withHelpFlag turns "help COMMAND", or no arguments, into "COMMAND --help".
func withHelpFlag(args []string) []string {
	if (len(args) > 0 && args[0] != "help") || slices.Equal(args, []string{"help", "--help"}) {
		return args
	}
	return slices.Concat(args[min(len(args), 1):], []string{"--help"})
}
