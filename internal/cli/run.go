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

	Discover discoverCommand  `cmd:"" group:"use" help:"Find the skills that fit a request."`
	Skills   skillsCommand    `cmd:"" group:"use" help:"List the hub's skills."`
	Show     showCommand      `cmd:"" group:"use" help:"Describe a skill, or one of its versions."`
	Invoke   invokeCommand    `cmd:"" group:"use" help:"Call a skill through the hub."`
	Task     taskCommand      `cmd:"" group:"use" help:"Wait for a task, and print its result."`
	Tasks    tasksCommand     `cmd:"" group:"use" help:"List your tasks and parked calls."`
	Install  installCommand   `cmd:"" group:"use" help:"Put skills in an agent's folder, or those that the lock file names."`
	Update   updateCommand    `cmd:"" group:"use" help:"Update installed skills, within their ranges."`
	List     listCommand      `cmd:"" group:"use" help:"List the installed skills."`
	Remove   removeCommand    `cmd:"" group:"use" help:"Delete installed skills, and take them out of the lock file."`
	Verify   verifyCommand    `cmd:"" group:"use" help:"Check a version's digest and signature."`
	Toolset  toolsetCommands  `cmd:"" group:"use" help:"Set, list, show and delete the sets of skills that agents are given."`
	Connect  connectCommand   `cmd:"" group:"use" help:"Print the configuration that connects an agent to a toolset."`
	Schedule scheduleCommands `cmd:"" group:"use" help:"Set, list, pause and run schedules, and read their history."`

	Init     initCommand     `cmd:"" group:"publish" help:"Start a new skill."`
	Validate validateCommand `cmd:"" group:"publish" help:"Check skills, without a hub."`
	Publish  publishCommand  `cmd:"" group:"publish" help:"Publish manifests, folders, archives and git repositories."`
	Import   importCommands  `cmd:"" group:"publish" help:"Import and follow an MCP server, an OpenAPI document, a git repository or another hub."`
	Source   sourceCommands  `cmd:"" group:"publish" help:"List, show, sync and remove the sources that were imported."`
	Bridge   bridgeCommand   `cmd:"" group:"publish" help:"Serve a stdio MCP server over HTTP, so that it can be imported."`
	Plugin   pluginCommands  `cmd:"" group:"publish" help:"Stage, activate, roll back and remove plugins."`

	Usage      usageCommand      `cmd:"" group:"own" help:"Show who calls which version of a skill, and its recent errors."`
	Versions   versionsCommand   `cmd:"" group:"own" help:"List a skill's versions."`
	Dependents dependentsCommand `cmd:"" group:"own" help:"List the skills that depend on a skill."`
	Calls      callsCommand      `cmd:"" group:"own" help:"Read the call log."`
	Rollout    rolloutCommand    `cmd:"" group:"own" help:"Show, start, promote or abort a canary."`
	Yank       yankCommand       `cmd:"" group:"own" help:"Make ranges skip a version."`
	Move       moveCommand       `cmd:"" group:"own" help:"Serve a version from another URL."`
	Deprecate  deprecateCommand  `cmd:"" group:"own" help:"Warn a skill's callers that it is going away."`
	Retire     retireCommand     `cmd:"" group:"own" help:"Take a skill out of service."`
	Restore    restoreCommand    `cmd:"" group:"own" help:"Bring back a deprecated, zombie or retired skill."`
	Forget     forgetCommand     `cmd:"" group:"own" help:"Erase what discovery has learned from a skill's use."`

	Namespace   namespaceCommands  `cmd:"" group:"admin" help:"Create, change and list namespaces."`
	Token       tokenCommands      `cmd:"" group:"admin" help:"Create, list and revoke tokens."`
	Key         keyCommands        `cmd:"" group:"admin" help:"Add, list and revoke publishers' keys."`
	Credential  credentialCommands `cmd:"" group:"admin" help:"Set, list and delete the secrets that calls carry."`
	Capability  capabilityCommands `cmd:"" group:"admin" help:"Bind, list and unbind capabilities."`
	Hook        hookCommands       `cmd:"" group:"admin" help:"Set, list, show and delete hooks."`
	Approval    approvalCommands   `cmd:"" group:"admin" help:"List, show, approve and reject parked calls."`
	Holds       holdsCommand       `cmd:"" group:"admin" help:"List the versions that the scan has held."`
	Release     releaseCommand     `cmd:"" group:"admin" help:"Put a held version into service."`
	Trust       trustCommand       `cmd:"" group:"admin" help:"Say how much of the runner's machine a script may touch."`
	Permissions permissionsCommand `cmd:"" group:"admin" help:"Show or replace the permissions that skills may ask for."`
	Audit       auditCommand       `cmd:"" group:"admin" help:"Read the audit log."`
	Pin         pinCommand         `cmd:"" group:"admin" help:"Keep the sweeper from marking or retiring a skill."`
	Purge       purgeCommand       `cmd:"" group:"admin" help:"Erase a skill's content for good."`
	Searches    searchesCommand    `cmd:"" group:"admin" help:"List the searches that led to nothing, or erase them."`

	Sweep        sweepCommand        `cmd:"" group:"operate" help:"Mark zombies and retire them, now."`
	Rekey        rekeyCommand        `cmd:"" group:"operate" help:"Re-encrypt every stored secret under the hub's first key."`
	PruneVectors pruneVectorsCommand `cmd:"" group:"operate" help:"Delete the vectors of models that are no longer in use."`

	Help       helpCommand       `cmd:"" group:"shell" help:"Show the help of a command."`
	Completion completionCommand `cmd:"" group:"shell" help:"Print the script that completes commands in bash, zsh or fish."`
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
	if len(args) > 0 && args[0] == completeWord {
		for _, word := range complete(parser.Model.Node, args[1:]) {
			out.line("%s", word)
		}
		return exitOK
	}
	command, err := parser.Parse(withHelpFlag(args))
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
		kong.ExplicitGroups(readers),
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
