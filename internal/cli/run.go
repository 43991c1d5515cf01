// Package cli is the command line: it parses arguments, calls a hub through the
// public client, and prints tables for people or JSON for programs.
//
// Results go to stdout and errors to stderr; with --json, stdout holds one JSON
// document either way. The exit code is 0 for success, 1 if anything was refused or
// failed, and 2 for a command line that cannot be read.
//
// A flag is also read from SKILLSHUB_ and its name, unless it is tagged env:"-".
// Flags that apply to one command all have that tag, so that a stray
// SKILLSHUB_NAMESPACE or SKILLSHUB_DRY_RUN changes nothing. The parser, kong, calls a
// command's Validate method, if it has one, and then its Run method.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/alecthomas/kong"

	"skillshub/api"
	"skillshub/internal/format/agentconfig"
	"skillshub/internal/format/tooldef"
)

const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

// errReported fails a command that has already printed its error.
var errReported = errors.New("already reported")

// Commands are those that need no database. The program's grammar embeds them.
type Commands struct {
	Version kong.VersionFlag `env:"-" help:"Print the version and exit."`

	Init       initCommand       `cmd:"" help:"Start a new skill."`
	Publish    publishCommand    `cmd:"" help:"Publish manifests, folders, archives and git repositories."`
	Validate   validateCommand   `cmd:"" help:"Check skills, without a hub."`
	Import     importCommands    `cmd:"" help:"Turn an MCP server's tools or an OpenAPI document's operations into skills."`
	Source     sourceCommands    `cmd:"" help:"List, show, sync and remove the sources that were imported."`
	Bridge     bridgeCommand     `cmd:"" help:"Serve a stdio MCP server over HTTP, so that it can be imported."`
	Install    installCommand    `cmd:"" help:"Put skills in an agent's folder, or those that the lock file names."`
	Update     updateCommand     `cmd:"" help:"Update installed skills, within their ranges."`
	Discover   discoverCommand   `cmd:"" help:"Find the skills that fit a request."`
	Show       showCommand       `cmd:"" help:"Describe a skill, or one of its versions."`
	Invoke     invokeCommand     `cmd:"" help:"Call a skill through the hub."`
	Toolset    toolsetCommands   `cmd:"" help:"Set, list, show and delete the sets of skills that agents are given."`
	Connect    connectCommand    `cmd:"" help:"Print the configuration that connects an agent to a toolset."`
	Task       taskCommand       `cmd:"" help:"Wait for a task, and print its result."`
	Calls      callsCommand      `cmd:"" help:"Read the call log."`
	Searches   searchesCommand   `cmd:"" help:"List the searches that led to nothing, or erase them."`
	Forget     forgetCommand     `cmd:"" help:"Erase what discovery has learned from a skill's use."`
	Approval   approvalCommands  `cmd:"" help:"List, show, approve and reject parked calls."`
	Hook       hookCommands      `cmd:"" help:"Set, list, show and delete hooks."`
	Plugin     pluginCommands    `cmd:"" help:"Stage, activate, roll back and remove plugins."`
	Schedule   scheduleCommands  `cmd:"" help:"Set, list, pause and run schedules, and read their history."`
	Trust      trustCommand      `cmd:"" help:"Say how much of the runner's machine a script may touch."`
	Rollout    rolloutCommand    `cmd:"" help:"Show, start, promote or abort a canary."`
	Yank       yankCommand       `cmd:"" help:"Make ranges skip a version."`
	Usage      usageCommand      `cmd:"" help:"Show who calls which version of a skill, and its recent errors."`
	Versions   versionsCommand   `cmd:"" help:"List a skill's versions."`
	Dependents dependentsCommand `cmd:"" help:"List the skills that depend on a skill."`
	Deprecate  deprecateCommand  `cmd:"" help:"Warn a skill's callers that it is going away."`
	Retire     retireCommand     `cmd:"" help:"Take a skill out of service."`
	Restore    restoreCommand    `cmd:"" help:"Bring back a deprecated, zombie or retired skill."`
	Holds      holdsCommand      `cmd:"" help:"List the versions that the scan has held."`
	Release    releaseCommand    `cmd:"" help:"Put a held version into service."`
	Verify     verifyCommand     `cmd:"" help:"Check a version's digest and signature."`
	Key        keyCommands       `cmd:"" help:"Add, list and revoke publishers' keys."`
	Token      tokenCommands     `cmd:"" help:"Create, list and revoke tokens."`
	Sweep      sweepCommand      `cmd:"" help:"Mark zombies and retire them, now."`
}

// Run parses args into grammar, runs the chosen command and returns the exit code.
// A command's Run method may ask for a context.Context and an *Output. The
// variables "data_dir" and "version" give --data-dir its default and --version its text.
func Run(ctx context.Context, grammar any, args []string, stdout, stderr io.Writer, vars kong.Vars) int {
	// An error in parsing must be printed as JSON too, so --json is looked for before parsing.
	flags := args
	if end := slices.Index(args, "--"); end >= 0 {
		flags = args[:end]
	}
	out := &Output{Stdout: stdout, Stderr: stderr, json: slices.Contains(flags, "--json")}
	exited := false // by --help or --version
	parser, err := newParser(grammar, vars,
		kong.Writers(stdout, stderr),
		kong.Exit(func(int) { exited = true }),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(out),
	)
	if err != nil {
		out.fail(err)
		return exitFailed
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if exited {
		return exitOK
	}
	if err != nil {
		out.fail(usageError{err})
		return exitUsage
	}
	if err := errors.Join(command.Run(), out.err); err != nil {
		if !errors.Is(err, errReported) {
			out.fail(err)
		}
		return exitFailed
	}
	return exitOK
}

func newParser(grammar any, vars kong.Vars, options ...kong.Option) (*kong.Kong, error) {
	var kinds []string
	for _, kind := range api.Kinds() {
		kinds = append(kinds, string(kind))
	}
	return kong.New(grammar, append(options,
		kong.Name("skillshub"),
		kong.Description("A registry of skills that agents can find, trust and call."),
		kong.DefaultEnvars("SKILLSHUB"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{
			"version": "devel", "data_dir": "", "hub_url": defaultURL,
			"kinds": commaList(kinds), "formats": commaList(tooldef.Formats), "agents": commaList(agentconfig.Agents()),
		}.CloneWith(vars),
	)...)
}

// usageError is a command line that cannot be read.
type usageError struct{ cause error }

func (e usageError) Error() string {
	command := "skillshub"
	if parse, ok := errors.AsType[*kong.ParseError](e.cause); ok && parse.Context != nil && parse.Context.Selected() != nil {
		command = parse.Context.Selected().FullPath()
	}
	return fmt.Sprintf("%v; see '%s --help'", e.cause, command)
}
