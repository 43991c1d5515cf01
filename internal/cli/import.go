package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

// maxSourceName leaves room for a suffix within the 64 characters of a name.
const maxSourceName = 60

var notInSourceName = regexp.MustCompile(`[^a-z0-9_-]+`)

type importCommands struct {
	MCP     importMCPCommand     `cmd:"" name:"mcp" help:"Import the tools of an MCP server, or of the servers in an mcpServers file."`
	OpenAPI importOpenAPICommand `cmd:"" name:"openapi" help:"Import the operations of an OpenAPI document."`
	Git     importGitCommand     `cmd:"" name:"git" help:"Publish the packages of a git repository, and follow its commits."`
	Hub     importHubCommand     `cmd:"" name:"hub" help:"Mirror a namespace of another hub, with its versions, signatures and yanks."`
}

// importFlags hold the settings that every type of source has.
type importFlags struct {
	Namespace string        `env:"-" required:"" help:"Where the skills go."`
	Name      string        `env:"-" help:"The source's name (default: from its host, file or repository). Importing a name again replaces its settings."`
	Include   []string      `env:"-" placeholder:"PATTERN" help:"Import only these, such as 'get*'; for OpenAPI also tag:NAME or method:GET."`
	Exclude   []string      `env:"-" placeholder:"PATTERN" help:"Leave these out."`
	Interval  *api.Duration `env:"-" placeholder:"1h" help:"The time between syncs; 0 syncs only on request."`
	Review    bool          `env:"-" help:"Hold each later change until an admin releases it."`
	Pinned    *bool         `env:"-" negatable:"" help:"Keep the sweeper from the source's skills. Only an admin can change it."`
	DryRun    bool          `env:"-" help:"Say what would change, and store nothing."`
	hubFlags
}

func (f *importFlags) commonSettings(sourceType string) (api.SourceSettings, error) {
	settings := api.SourceSettings{
		Type: sourceType, Include: f.Include, Exclude: f.Exclude, Interval: f.Interval, Review: f.Review, Pinned: f.Pinned,
	}
	return settings, skill.CheckNamespace(strings.ToLower(f.Namespace))
}

// toolFlags add the settings of a source whose manifests the hub writes.
type toolFlags struct {
	Timeout   api.Duration `env:"-" placeholder:"30s" help:"The limit for each call to a tool."`
	Overrides string       `env:"-" placeholder:"FILE" help:"JSON or YAML that maps a tool's own name to manifest fields."`
	importFlags
}

func (f *toolFlags) Validate() error {
	if f.Timeout != 0 && time.Duration(f.Timeout) < time.Millisecond {
		return errors.New("--timeout must be 1ms or more")
	}
	return nil
}

func (f *toolFlags) settings(ctx context.Context, kind api.Kind) (api.SourceSettings, error) {
	settings, err := f.commonSettings(string(kind))
	settings.TimeoutMS = int(time.Duration(f.Timeout).Milliseconds())
	if err != nil || f.Overrides == "" {
		return settings, err
	}
	content, err := readFile(ctx, f.Overrides)
	if err != nil {
		return settings, err
	}
	if content, err = jsonyaml.JSONOrYAML(content); err == nil {
		err = jsonyaml.Decode(content, &settings.Overrides)
	}
	return settings, about(f.Overrides, err)
}

// importURL imports a source that has a URL, and no settings of its own.
func (f *importFlags) importURL(ctx context.Context, out *Output, sourceType, address, defaultName string) error {
	settings, err := f.commonSettings(sourceType)
	if err != nil {
		return err
	}
	settings.URL = address
	sync, err := f.put(ctx, out, defaultName, settings)
	return out.finish(sync, err, func() { out.sync(sync, f.DryRun) })
}

// put saves and syncs a source, under --name or else defaultName.
func (f *importFlags) put(ctx context.Context, out *Output, defaultName string, settings api.SourceSettings) (*api.Sync, error) {
	hub, name := f.connectPatiently(out), cmp.Or(f.Name, defaultName)
	if f.Name == "" {
		if err := f.checkNameIsFree(ctx, hub, name, settings); err != nil {
			return nil, err
		}
	}
	defer out.showActivity("Importing " + name)()
	return hub.PutSource(ctx, f.Namespace, name, settings, f.DryRun)
}

// checkNameIsFree keeps a default name from replacing another source, which would deprecate that source's skills.
func (f *importFlags) checkNameIsFree(ctx context.Context, hub *client.Client, name string, settings api.SourceSettings) error {
	existing, err := hub.Source(ctx, f.Namespace, name)
	if api.CodeOf(err) == api.CodeNotFound {
		return nil
	} else if err != nil {
		return err
	}
	if existing.Type != settings.Type || existing.URL != settings.URL {
		return fmt.Errorf("the source %s/%s follows something else: give this one its own --name, or replace that one with --name %[2]s",
			f.Namespace, name)
	}
	return nil
}

type importMCPCommand struct {
	Location         string `arg:"" name:"url-or-file" help:"The server's URL, or the mcpServers file of Claude, Cursor or VS Code."`
	TrustAnnotations bool   `env:"-" help:"Believe the server's hints that a tool is read-only, idempotent or destructive."`
	toolFlags
}

func (c *importMCPCommand) Run(ctx context.Context, out *Output) error {
	settings, err := c.settings(ctx, api.KindMCP)
	if err != nil {
		return err
	}
	settings.TrustAnnotations = c.TrustAnnotations
	if !isURL(c.Location) {
		return c.importFile(ctx, out, settings)
	}
	settings.URL = c.Location
	sync, err := c.put(ctx, out, nameForURL(c.Location), settings)
	return out.finish(sync, err, func() { out.sync(sync, c.DryRun) })
}

type importOpenAPICommand struct {
	Location string `arg:"" name:"url-or-file" help:"The document's URL, which the hub follows; or a file, or - for stdin."`
	BaseURL  string `env:"-" placeholder:"URL" help:"Where calls go, in place of the document's servers."`
	toolFlags
}

func (c *importOpenAPICommand) Run(ctx context.Context, out *Output) error {
	settings, err := c.settings(ctx, api.KindOpenAPI)
	if err != nil {
		return err
	}
	settings.BaseURL = c.BaseURL
	var name string
	if isURL(c.Location) {
		settings.URL, name = c.Location, nameForURL(c.Location)
	} else {
		name = nameForFile(c.Location)
		if settings.Document, err = readDocument(ctx, c.Location); err != nil {
			return err
		}
	}
	sync, err := c.put(ctx, out, name, settings)
	if settings.Document != "" && api.CodeOf(err) == api.CodeSourceFailed {
		err = about(c.Location, err)
	}
	return out.finish(sync, err, func() { out.sync(sync, c.DryRun) })
}

func readDocument(ctx context.Context, file string) (string, error) {
	content, err := readFileUpTo(ctx, file, api.MaxDocumentBytes)
	if err != nil {
		return "", err
	}
	text, err := jsonyaml.Text(content)
	if err == nil && len(text) == 0 {
		err = errors.New("the file is empty")
	}
	return string(text), about(file, err)
}

func isURL(location string) bool { return strings.Contains(location, "://") }

// nameForURL leaves out the path, which may hold a secret: a source's name is shown with its skills.
func nameForURL(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return sourceName("") // the hub says what is wrong with the URL
	}
	return sourceName(parsed.Host)
}

// nameForFile names billing.yaml and billing/openapi.yaml alike.
func nameForFile(file string) string {
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if path, err := filepath.Abs(file); err == nil && slices.Contains([]string{"openapi", "swagger", "api", "spec"}, strings.ToLower(name)) {
		name = filepath.Base(filepath.Dir(path))
	}
	return sourceName(name)
}

// sourceName makes a valid name of any text.
func sourceName(text string) string {
	name := strings.Trim(notInSourceName.ReplaceAllString(strings.ToLower(text), "_"), "_-")
	return cmp.Or(name[:min(len(name), maxSourceName)], "source")
}
