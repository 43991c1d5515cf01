package discovery

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/tooldef"
	"skillshub/internal/search/suggest"
	"skillshub/internal/service/catalog"
)

// Results is the answer to a search, best first.
type Results struct {
	Mode    string
	Matches []Match
	Tools   []map[string]any
	Why     *api.Why
}

// Match is one skill that a search found.
type Match struct {
	Entry  *catalog.Entry
	Score  float64
	copies []*catalog.Entry
	// detail is set when the entry's pre-encoded hit is not enough.
	detail *api.Hit
}

// Explanation says how the score was made, or is nil if the request did not ask.
func (m Match) Explanation() *api.Explanation {
	if m.detail == nil {
		return nil
	}
	return m.detail.Explanation
}

// Copies names the first few skills that were collapsed into this one, and counts the rest.
func (m Match) Copies() (names []string, more int) {
	const most = 20
	for _, entry := range m.copies[:min(len(m.copies), most)] {
		names = append(names, entry.String())
	}
	return names, len(m.copies) - len(names)
}

// A detailer holds what the matches of one search share.
type detailer struct {
	*Service
	caller  access.Caller
	request *api.DiscoverRequest
	asked   *suggest.Sentence // read when it is first needed
}

// addDetail gives one match the fields that depend on the caller or the request.
// It returns the skill's tool definition, if the request asks for one.
func (d *detailer) addDetail(ctx context.Context, match *Match, why *api.Explanation) (tool map[string]any, err error) {
	entry, caller, request := match.Entry, d.caller, d.request
	hit, release, compact := entry.Hit(), entry.SelectFor(caller, skill.Range{}), entry.Manifest
	if release != entry.Current {
		// The caller's toolset keeps it to another version.
		compiled, err := d.Catalog.Compiled(ctx, entry, release)
		if err != nil {
			return nil, err
		}
		hit.Version, hit.Title, hit.Description, compact = compiled.Version, compiled.Title, compiled.Description, compiled.JSON
	}
	var spec api.Spec
	if len(request.Include) > 0 || request.Format != "" {
		if spec, err = manifest.Load(compact); err != nil {
			return nil, err
		}
	}
	hit.Endpoint = d.Browse.Endpoint(caller, entry, release)
	hit.Score, hit.Successor, hit.Explanation = match.Score, d.Catalog.LiveSuccessor(caller, entry), why
	hit.Copies, hit.MoreCopies = match.Copies()
	if slices.Contains(request.Include, api.IncludeManifest) {
		hit.Manifest = d.Browse.RedactManifest(caller, entry, release, compact)
	}
	if slices.Contains(request.Include, api.IncludeUsage) {
		hit.Usage = &spec.Usage
	}
	if slices.Contains(request.Include, api.IncludeParams) {
		if d.asked == nil {
			d.asked = suggest.Read(request.Query)
		}
		hit.SuggestedParams = suggest.Params(d.asked, &spec)
	}
	if request.Format != "" && entry.Kind.Traits().Callable {
		hit.ToolName = tooldef.NameIn(request.Format, entry.ID)
		tool = tooldef.Define(request.Format, entry.ID, &spec)
	}
	match.detail = &hit
	return tool, nil
}

// AppendJSON encodes the answer as an api.Discovery, mostly by copying each entry's pre-encoded hit.
func (r Results) AppendJSON(out []byte) (_ []byte, err error) {
	out = append(append(append(out, `{"mode":"`...), r.Mode...), `","results":[`...)
	for i, match := range r.Matches {
		if i > 0 {
			out = append(out, ',')
		}
		if match.detail == nil {
			out = append(strconv.AppendFloat(append(out, match.Entry.HitJSON...), match.Score, 'f', -1, 64), '}')
		} else if out, err = appendEncoded(out, match.detail); err != nil {
			return nil, err
		}
	}
	out = append(out, ']')
	if r.Tools != nil {
		out, err = appendEncoded(append(out, `,"tools":`...), r.Tools)
	}
	if r.Why != nil && err == nil {
		out, err = appendEncoded(append(out, `,"why":`...), r.Why)
	}
	return append(out, '}'), err
}

func appendEncoded(out []byte, value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	return append(out, encoded...), err
}
