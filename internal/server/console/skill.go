package console

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/markdown"
	"skillshub/internal/service/catalog"
)

// skillHead is the data that all of a skill's pages share.
type skillHead struct {
	Skill api.Skill
	ID    skill.ID
	// Shown is the version on the page, and Spec its manifest. Shown is nil if there is none.
	Shown *api.Version
	Spec  api.Spec
	// Upstream is set for an imported skill.
	Upstream api.Upstream
	// TimeLeft is set for a zombie that will be retired.
	TimeLeft string
	// Owner is the skill's namespace.
	Owner api.Namespace
	// FoundBy is the search that led here. Links carry it to the form that calls the skill.
	FoundBy string
	// Since is when a skill that is not active entered its state.
	Since *time.Time
	// Yank is set if the version on the page is yanked or, on a page with none, if the highest is.
	Yank *yank
}

type yank struct {
	Version string
	At      *time.Time
}

func (h skillHead) URL() string        { return "/skills/" + h.ID.String() }
func (h skillHead) VersionURL() string { return h.URL() + "/versions/" + h.Shown.Version }
func (h skillHead) Retired() bool      { return h.Skill.State == api.StateRetired }
func (h skillHead) Callable() bool     { return h.Skill.Kind.Traits().Callable && !h.Retired() }
func (h skillHead) Title() string      { return cmp.Or(h.Spec.Title, h.Skill.Title, h.ID.Name) }

func (h skillHead) TryURL() string {
	return withQuery(h.URL()+"/try", url.Values{"version": {h.Pinned()}, "found_by": {h.FoundBy}})
}

func (h skillHead) OverviewURL() string {
	path := h.URL()
	if h.Pinned() != "" {
		path = h.VersionURL()
	}
	return withQuery(path, url.Values{"found_by": {h.FoundBy}})
}

// withQuery leaves out the parameters that are empty.
func withQuery(path string, query url.Values) string {
	maps.DeleteFunc(query, func(name string, _ []string) bool { return query.Get(name) == "" })
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// Pinned returns the version on the page, or "" if it is the current one.
func (h skillHead) Pinned() string {
	if h.Shown == nil || h.Shown.Current {
		return ""
	}
	return h.Shown.Version
}

// openSkill reads the skill in the path, at a version or else at its current one.
func (c *console) openSkill(v *visit, version string) (head skillHead, err error) {
	id := v.pathID()
	entry, err := c.Catalog.Find(v.Caller, id)
	if err != nil {
		return head, err
	}
	head.ID, head.Skill = entry.ID, c.Browse.Describe(v.Caller, entry)
	head.Owner, _ = c.Registry.Namespace(v.Caller, entry.Namespace) // the page does without one that is hidden
	head.FoundBy = v.field("found_by")
	if due := head.Skill.RetireAt; due != nil {
		head.TimeLeft = countdown(due.Sub(c.Now()))
	}
	if version == "" && !head.Retired() {
		version = head.Skill.Version
	}
	if err := c.addDates(v, &head, entry, version); err != nil || version == "" {
		return head, err
	}
	shown, err := c.Browse.Version(v.Context(), v.Caller, id, version)
	if err != nil {
		return head, err
	}
	head.Shown = &shown
	read, err := manifest.Read(shown.Manifest)
	if err == nil {
		head.Spec, head.Upstream = read.Spec, read.Upstream
	}
	return head, err
}

func (c *console) addDates(v *visit, head *skillHead, entry *catalog.Entry, version string) (err error) {
	if version == "" && len(entry.Releases) > 0 {
		version = entry.Releases[len(entry.Releases)-1].Version.String()
	}
	if _, release, unread := c.Catalog.FindReadable(v.Caller, entry.ID, version); unread == nil && release.Yanked {
		head.Yank = &yank{Version: release.Version.String()}
		if head.Yank.At, err = c.Browse.YankedAt(v.Context(), entry, head.Yank.Version); err != nil {
			return err
		}
	}
	head.Since, err = c.Browse.StateSince(v.Context(), entry)
	return err
}

func countdown(left time.Duration) string {
	count := func(unit time.Duration, name string) string {
		return fmt.Sprintf("in %d %s", left.Round(unit)/unit, name)
	}
	switch {
	case left >= 48*time.Hour:
		return count(24*time.Hour, "days")
	case left >= 2*time.Hour:
		return count(time.Hour, "hours")
	case left >= 2*time.Minute:
		return count(time.Minute, "minutes")
	}
	return "at the next sweep"
}

type overviewData struct {
	skillHead
	Docs           template.HTML
	Input, Output  []schemaRow
	Commands       []commandLine
	CommandNotes   []string
	Record         usageHistory
	Dependents     []api.Dependent
	MoreDependents bool
	// Message says what the last action did.
	Message string
}

func (overviewData) SkillOf(reference string) string {
	id, _, _ := strings.Cut(reference, "@")
	return id
}

func (c *console) overviewPage(v *visit) (view, error) {
	head, err := c.openSkill(v, v.param("version"))
	if err != nil {
		return view{}, err
	}
	if head.Shown == nil {
		return absentSkill(head), nil
	}
	days, err := c.Browse.History(v.Context(), v.Caller, head.ID, c.Now())
	if err != nil {
		return view{}, err
	}
	lines, notes, err := c.offeredLines(v, head)
	if err != nil {
		return view{}, err
	}
	dependents, err := c.Browse.Dependents(v.Caller, head.ID, page.Request{})
	data := overviewData{
		skillHead: head, Docs: markdown.Render(head.Spec.Usage, head.linkResolver(".")),
		Input: schemaRows(head.Spec.InputSchema), Output: schemaRows(head.Spec.OutputSchema),
		Commands: lines, CommandNotes: notes, Record: drawHistory(days), MoreDependents: dependents.NextCursor != nil,
		Dependents: slices.DeleteFunc(dependents.Items, func(d api.Dependent) bool {
			return !c.mayRead(v, skill.ID{Namespace: d.Namespace, Name: d.Name}, d.Version)
		}),
	}
	data.Message = v.takeFlash()
	return view{template: "skill", Title: head.ID.String(), Data: data}, err
}

// absentSkill is the page of a skill that is retired, or has no version on offer.
func absentSkill(head skillHead) view {
	shown := view{template: "skill-absent", Title: head.ID.String(), Data: head}
	if head.Retired() {
		shown.status = http.StatusGone
	}
	return shown
}

func (c *console) mayRead(v *visit, id skill.ID, version string) bool {
	_, _, err := c.Catalog.FindReadable(v.Caller, id, version)
	return err == nil
}

type versionsData struct {
	skillHead
	Versions []api.Version
	Next     string
	// All names every version, on any page, highest first.
	All []string
}

// Before names the version that precedes one of the list, or "".
func (d versionsData) Before(i int) string {
	if next := slices.Index(d.All, d.Versions[i].Version) + 1; 0 < next && next < len(d.All) {
		return d.All[next]
	}
	return ""
}

func (c *console) versionsPage(v *visit) (view, error) {
	head, err := c.openSkill(v, "")
	if err != nil {
		return view{}, err
	}
	listed, err := c.Browse.Versions(v.Caller, head.ID, v.paging())
	readable := slices.DeleteFunc(listed.Items, func(version api.Version) bool { return !c.mayRead(v, head.ID, version.Version) })
	data := versionsData{head, readable, v.nextPage(listed.NextCursor), c.readableVersions(v, head.ID)}
	return view{template: "skill-versions", Title: "Versions of " + head.ID.String(), Data: data}, err
}

func (c *console) readableVersions(v *visit, id skill.ID) (versions []string) {
	if entry := c.Catalog.Visible(v.Caller, id); entry != nil {
		for _, release := range slices.Backward(entry.Releases) {
			if version := release.Version.String(); c.mayRead(v, id, version) {
				versions = append(versions, version)
			}
		}
	}
	return versions
}

// Tab returns the tab that a skill's URL path belongs to: "" for the overview and the files.
func (skillHead) Tab(path string) string {
	if parts := strings.Split(strings.Trim(path, "/"), "/"); len(parts) == 4 {
		return parts[3]
	}
	return ""
}
