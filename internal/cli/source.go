package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

// maxNewTools is how many new tools with no warning get a line. The rest are counted.
const maxNewTools = 50

type sourceCommands struct {
	List   sourceListCommand   `cmd:"" help:"List a namespace's sources."`
	Show   sourceShowCommand   `cmd:"" help:"Describe a source, with its last sync."`
	Sync   sourceSyncCommand   `cmd:"" help:"Sync a source now."`
	Remove sourceRemoveCommand `cmd:"" help:"Stop following a source, and deprecate its skills."`
}

type sourceListCommand struct {
	Of        string `arg:"" optional:"" name:"namespace" help:"Whose sources to list."`
	Namespace string `env:"-" help:"In place of the argument."`
	hubFlags
}

func (c *sourceListCommand) Validate() error {
	if (c.Of == "") == (c.Namespace == "") {
		return errors.New("give one namespace")
	}
	return nil
}

func (c *sourceListCommand) Run(ctx context.Context, out *Output) error {
	sources, err := collectUpTo(c.connect(out).Sources(ctx, cmp.Or(c.Of, c.Namespace)), 0)
	return out.finish(sources, err, func() {
		const outcomeColumns = 70
		rows := [][]string{{"SOURCE", "TYPE", "SKILLS", "LAST SYNC"}}
		for _, s := range sources {
			outcome := shorten(formatSync(s.LastSync), outcomeColumns)
			rows = append(rows, []string{s.Namespace + "/" + s.Name, s.Type, strconv.Itoa(s.Skills), outcome})
		}
		out.tableOr(rows, "The namespace has no source: add one with 'skillshub import'.")
	})
}

type namedSource struct {
	Source    string `arg:"" help:"NAMESPACE/NAME, or NAME with --namespace."`
	Namespace string `env:"-" help:"The source's namespace."`
	hubFlags

	id skill.ID
}

func (s *namedSource) Validate() (err error) {
	if strings.Contains(s.Source, "/") == (s.Namespace != "") {
		return errors.New("name the source as NAMESPACE/NAME, or as NAME with --namespace")
	}
	s.id, err = skill.ParseID(strings.TrimPrefix(s.Namespace+"/"+s.Source, "/"))
	return err
}

type sourceShowCommand struct{ namedSource }

func (c *sourceShowCommand) Run(ctx context.Context, out *Output) error {
	s, err := c.connect(out).Source(ctx, c.id.Namespace, c.id.Name)
	return out.finish(s, err, func() {
		pairs := [][2]string{
			{"Source", s.Namespace + "/" + s.Name}, {"Type", s.Type}, {"URL", s.URL}, {"Base URL", s.BaseURL},
			{"Include", commaList(s.Include)}, {"Exclude", commaList(s.Exclude)}, {"Policy", formatPolicy(s.SourceSettings)},
			{"Overrides", commaList(slices.Sorted(maps.Keys(s.Overrides)))}, {"Skills", strconv.Itoa(s.Skills)},
			{"Last sync", formatSync(s.LastSync)}, {"Next sync", formatTime(s.NextSyncAt)},
		}
		for _, drift := range s.Drift {
			pairs = append(pairs, [2]string{"Drift", fmt.Sprintf("%s: %d results unlike its schema (%s)", drift.Skill, drift.Calls, drift.Example)})
		}
		out.details(pairs)
		if s.LastSync != nil && len(s.LastSync.Changes) > 0 {
			out.line("")
			out.changes(s.LastSync.Changes)
		}
	})
}

type sourceSyncCommand struct {
	namedSource
	DryRun bool `env:"-" help:"Say what would change, and store nothing."`
}

func (c *sourceSyncCommand) Run(ctx context.Context, out *Output) error {
	hide := out.showActivity("Syncing " + c.id.Name)
	sync, err := c.connect(out).SyncSource(ctx, c.id.Namespace, c.id.Name, c.DryRun)
	hide()
	return out.finish(sync, err, func() { out.sync(sync, c.DryRun) })
}

type sourceRemoveCommand struct {
	namedSource
	confirmFlags
}

func (c *sourceRemoveCommand) Run(ctx context.Context, out *Output) error {
	if err := c.confirmAtTerminal(ctx, out, "remove the source "+c.id.String()+", and deprecate its skills"); err != nil {
		return err
	}
	err := c.connect(out).DeleteSource(ctx, c.id.Namespace, c.id.Name)
	return out.finish(map[string]string{"removed": c.id.String()}, err, func() {
		out.line("Removed the source %s, and deprecated its skills.", c.id)
	})
}

// sync prints what changed, and a summary.
func (o *Output) sync(sync *api.Sync, dryRun bool) {
	o.changes(sync.Changes)
	counts := map[string]int{}
	for _, change := range sync.Changes {
		counts[change.Action]++
	}
	o.line("%s/%s: %s", sync.Source.Namespace, sync.Source.Name, formatCounts(counts))
	if last := sync.Source.LastSync; last != nil && last.OK && last.Message != "" {
		o.note("  warning: %s", last.Message)
	}
	if dryRun {
		o.note("This was a dry run: nothing was stored.")
	} else if counts[api.SyncHeld] > 0 {
		o.note("'skillshub show VERSION' says why a version is held, and 'skillshub release VERSION' ends the hold.")
	}
}

// changes lists the tools that were not unchanged.
func (o *Output) changes(changes []api.SourceChange) {
	rows, added := [][]string{{"ACTION", "TOOL", "SKILL", "REASON"}}, 0
	for _, change := range changes {
		if change.Action == api.SyncUnchanged {
			continue
		}
		if change.Action == api.SyncPublished && change.Reason == "new" {
			if added++; added > maxNewTools {
				continue
			}
		}
		const toolColumns = 50
		version := strings.Trim(change.Skill+"@"+change.Version, "@")
		rows = append(rows, []string{change.Action, shorten(change.Upstream, toolColumns), cmp.Or(version, "-"), change.Reason})
	}
	if len(rows) > 1 {
		o.table(rows)
	}
	if added > maxNewTools {
		o.line("and %d more published, which --json lists", added-maxNewTools)
	}
}

func formatCounts(counts map[string]int) string {
	var phrases []string
	for _, action := range []string{api.SyncPublished, api.SyncUnchanged, api.SyncHeld, api.SyncDeprecated, api.SyncSkipped} {
		if counts[action] > 0 {
			phrases = append(phrases, fmt.Sprintf("%d %s", counts[action], action))
		}
	}
	return cmp.Or(commaList(phrases), "no tools")
}

func formatSync(last *api.SyncOutcome) string {
	switch {
	case last == nil:
		return ""
	case !last.OK:
		return fmt.Sprintf("%s: failed (%s): %s", formatTime(&last.At), last.Reason, last.Message)
	}
	return strings.TrimSuffix(formatTime(&last.At)+": "+formatCounts(last.Counts)+"; "+last.Message, "; ")
}

func formatPolicy(s api.SourceSettings) string {
	phrases := []string{"syncs on request"}
	if s.TimeoutMS > 0 {
		phrases = append(phrases, fmt.Sprint("timeout ", time.Duration(s.TimeoutMS)*time.Millisecond))
	}
	if s.Interval != nil && *s.Interval > 0 {
		phrases[0] = "syncs every " + s.Interval.String()
	}
	if s.Review {
		phrases = append(phrases, "holds changes for review")
	}
	if s.TrustAnnotations {
		phrases = append(phrases, "trusts annotations")
	}
	if s.Pinned != nil && *s.Pinned {
		phrases = append(phrases, "pinned")
	}
	return commaList(phrases)
}
