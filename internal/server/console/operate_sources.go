package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skillshub/api"
)

const maxShownChanges = 1000

func (o operator) sources(v *visit) (any, error) {
	found, err := o.Sources.Owned(v.Context(), v.Caller, v.paging())
	return listPageOf(v, found), err
}

// sourcePage is a source, with the changes of its last sync.
type sourcePage struct {
	api.Source
	Changes changeList
}

func (o operator) source(v *visit) (any, error) {
	found, err := o.Sources.Get(v.Context(), v.Caller, v.pathID())
	shown := sourcePage{Source: found}
	if last := found.LastSync; last != nil {
		shown.Changes = listChanges(last.Changes, last.Counts)
	}
	return shown, err
}

func (o operator) syncNow(v *visit) (actionResult, error) {
	synced, err := o.Sources.Sync(v.Context(), v.Caller, v.pathID(), false)
	if err != nil {
		return actionResult{}, err
	}
	return resultf("%s is synced: %s.", v.pathID(), tally(synced.Source.LastSync.Counts)), nil
}

func (o operator) removeSource(v *visit) (actionResult, error) {
	id := v.pathID()
	found, err := o.Sources.Get(v.Context(), v.Caller, id)
	if err != nil {
		return actionResult{}, err
	}
	if err := v.checkRevision(id.String(), revisionFrom(found.SourceSettings)); err != nil {
		return actionResult{}, err
	}
	if !v.confirmed() {
		return v.askToConfirm("Remove", fmt.Sprintf("Remove the source %s?", id),
			"Its settings are not kept, and its skills are deprecated. Importing it again under this name restores them.")
	}
	message := fmt.Sprintf("%s is removed, and its skills are deprecated.", id)
	return actionResult{message: message, next: "/operate/sources"}, o.Sources.Delete(v.Context(), v.Caller, id)
}

// changeList is what a sync did, apart from the tools that it left unchanged.
type changeList struct {
	Rows []api.SourceChange
	// Omitted counts the changes that have no row.
	Omitted int
	// DryRun is true if the versions do not exist, and so have no pages.
	DryRun bool
}

// listChanges puts first the tools that need their owner's attention.
func listChanges(changes []api.SourceChange, counts map[string]int) (list changeList) {
	for _, action := range []string{api.SyncHeld, api.SyncSkipped, api.SyncDeprecated, api.SyncPublished} {
		list.Omitted += counts[action]
		for _, change := range changes {
			if change.Action == action && len(list.Rows) < maxShownChanges {
				list.Rows = append(list.Rows, change)
			}
		}
	}
	list.Omitted -= len(list.Rows)
	return list
}

// tally sums a sync up, as in "2 published, 1 skipped".
func tally(counts map[string]int) string {
	var parts []string
	for _, action := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[action], " ", action))
	}
	return cmp.Or(strings.Join(parts, ", "), "no tools")
}
