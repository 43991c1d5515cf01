package catalog

import (
	"encoding/json"
	"slices"
	"strconv"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/tooldef"
	"skillshub/internal/search/suggest"
)

// Discovery is the answer to a search, best first.
type Discovery struct {
	Mode    string
	Matches []Match
	Tools   []map[string]any
}

// Match is one skill that a search found.
type Match struct {
	Entry *Entry
	Score float64
	// detail is set when the hit holds more than the entry has ready encoded.
	detail *api.Hit
}

// Explanation says how the score was made, or is nil if the request did not ask.
func (m Match) Explanation() *api.Explanation {
	if m.detail == nil {
		return nil
	}
	return m.detail.Explanation
}

// addDetail gives one match what depends on the caller or the request.
func (c *Catalog) addDetail(caller access.Caller, request *api.DiscoverRequest, found *Discovery, i int, why *api.Explanation) (err error) {
	entry := found.Matches[i].Entry
	var spec api.Spec
	if len(request.Include) > 0 || request.Format != "" {
		if spec, err = manifest.Load(entry.Manifest); err != nil {
			return err
		}
	}
	hit := entry.hit()
	hit.Endpoint = c.endpoint(caller, entry, entry.Current)
	hit.Score, hit.Successor, hit.Explanation = found.Matches[i].Score, c.successor(caller, entry), why
	if slices.Contains(request.Include, api.IncludeManifest) {
		hit.Manifest = c.shown(caller, entry, entry.Current, entry.Manifest)
	}
	if slices.Contains(request.Include, api.IncludeUsage) {
		hit.Usage = &spec.Usage
	}
	if slices.Contains(request.Include, api.IncludeParams) {
		hit.SuggestedParams = suggest.Params(request.Query, &spec)
	}
	if request.Format != "" {
		hit.ToolName = tooldef.Name(entry.ID)
		found.Tools = append(found.Tools, tooldef.Define(request.Format, entry.ID, &spec))
	}
	found.Matches[i].detail = &hit
	return nil
}

// AppendJSON encodes the answer as an api.Discovery, mostly by copying.
func (d Discovery) AppendJSON(out []byte) (_ []byte, err error) {
	out = append(append(append(out, `{"mode":"`...), d.Mode...), `","results":[`...)
	for i, match := range d.Matches {
		if i > 0 {
			out = append(out, ',')
		}
		if match.detail == nil {
			out = append(strconv.AppendFloat(append(out, match.Entry.hitJSON...), match.Score, 'f', -1, 64), '}')
		} else if out, err = appendEncoded(out, match.detail); err != nil {
			return nil, err
		}
	}
	out = append(out, ']')
	if d.Tools != nil {
		out, err = appendEncoded(append(out, `,"tools":`...), d.Tools)
	}
	return append(out, '}'), err
}

func appendEncoded(out []byte, value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	return append(out, encoded...), err
}
