package clawhub

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/discovery"
)

const maxHits = 100

// search ranks packages or, for "search --exact", lists those of one name.
func (c *call) search() (any, error) {
	limit, err := c.limit(maxHits)
	if err != nil {
		return nil, err
	}
	var matches []discovery.Match
	if c.param("mode") == "exact" {
		for _, entry := range c.Catalog.Named(c.Caller, c.param("q")) {
			if entry.Installable() && len(matches) < limit {
				matches = append(matches, discovery.Match{Entry: entry, Score: 1})
			}
		}
	} else if matches, err = c.Discovery.Packages(c.Context(), c.Caller, c.param("q"), limit); err != nil {
		return nil, err
	}
	results := make([]object, len(matches))
	for i, match := range matches {
		results[i] = skillJSON(match.Entry)
		results[i]["version"], results[i]["score"] = match.Entry.Current.Version.String(), match.Score
	}
	return object{"results": results}, nil
}

// position is a package's sort key in a newest-first list.
type position struct {
	at, row int64
	entry   *catalog.Entry
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(other.at, p.at), cmp.Compare(other.row, p.row))
}

// explore pages through packages, newest first. With a prefix it is "search --prefix".
func (c *call) explore() (any, error) {
	dateOf := updatedAt
	switch order := c.param("sort"); order {
	case "", "updated":
	case "createdAt":
		dateOf = createdAt
	default:
		return nil, api.Problemf(api.CodeMalformed, "this registry cannot sort by %.40q: use --sort newest or --sort updated", order)
	}
	limit, err := c.limit(maxPage)
	if err != nil {
		return nil, err
	}
	window, err := page.Request{Limit: &limit, Cursor: c.param("cursor")}.Open("explore")
	if err != nil {
		return nil, err
	}
	after := position{at: math.MaxInt64}
	if _, err := fmt.Sscanf(window.After, "%d/%d", &after.at, &after.row); err != nil && window.After != "" {
		return nil, page.BadCursor()
	}

	// Keep one more than a page, to know whether there is a next page.
	var newest []position
	prefix := skill.Fold(c.param("prefix"))
	installable := func(entry *catalog.Entry) bool { return entry.Installable() && entry.VisibleTo(c.Caller) }
	for _, entry := range c.Catalog.Entries(installable) {
		here := position{dateOf(entry), entry.Row, entry}
		if here.compare(after) <= 0 || prefix != "" && !strings.HasPrefix(skill.Fold(entry.Name), prefix) {
			continue
		}
		if at, _ := slices.BinarySearchFunc(newest, here, position.compare); at <= limit {
			newest = slices.Insert(newest[:min(len(newest), limit)], at, here)
		}
	}
	listed := page.Fill(window, func(yield func(string, object) bool) {
		for _, here := range newest {
			item := skillJSON(here.entry)
			item["latestVersion"] = versionJSON(here.entry.Current)
			if !yield(fmt.Sprintf("%d/%d", here.at, here.row), item) {
				return
			}
		}
	})
	return object{"items": listed.Items, "nextCursor": listed.NextCursor}, nil
}
