package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"reflect"

	"skillshub/api"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
	"skillshub/internal/transport"
)

// This file holds what is different about a call to an imported tool.

// liveTarget returns the current release in place of an older one, since the upstream serves only its latest tool.
// It refuses the call if that tool is of another major, even while its version is held or yanked.
func (s *Service) liveTarget(ctx context.Context, asked *target) (live *target, err error) {
	latest := asked.LatestImport()
	if latest == nil || latest.Digest == asked.release.Digest {
		return asked, nil
	}
	upstream, err := s.load(ctx, asked.Entry, latest)
	if err != nil {
		return nil, err
	}
	if latest.Version.Major() != asked.release.Version.Major() {
		return nil, upstreamChanged(asked, upstream)
	}
	live = asked
	if asked.Current != nil && asked.release.Version.LessThan(asked.Current.Version) {
		if live, err = s.load(ctx, asked.Entry, asked.Current); err != nil {
			return nil, err
		}
		live.asked = asked.release
	}
	if !live.is(upstream) {
		live.manifest = withRisksOf(upstream.manifest, *live.manifest)
	}
	return live, nil
}

func upstreamChanged(asked, upstream *target) error {
	if upstream.release.Hold == skill.Held {
		// The differences would quote words that nobody has released.
		return api.Problemf(api.CodeUpstreamChanged, "%s has changed in a way that breaks calls to %s: ask an admin to release %s, which is held",
			asked.ID, asked.release.Version, upstream.release.Version)
	}
	problem := api.Problemf(api.CodeUpstreamChanged, "%s has changed since %s, and only %s can be called: see errors, and ask for that version",
		asked.ID, asked.release.Version, upstream.release.Version)
	if differences := imported.Differences(asked.manifest, upstream.manifest); len(differences) > 0 {
		problem.Errors = differences
	}
	return problem
}

// withRisksOf makes a hold no way around approval, or around at-most-once, for a tool that has come to need them.
func withRisksOf(upstream *manifest.Manifest, released manifest.Manifest) *manifest.Manifest {
	released.Idempotent = released.Idempotent && upstream.Idempotent
	if hookrule.IsDangerous(upstream.Category) {
		released.Category = upstream.Category
	}
	return &released
}

// interpretImported is interpret for a reply from an imported tool. A result unlike its schema is passed on, since real services drift.
func (s *Service) interpretImported(t *target, reply transport.Reply) result {
	r := result{outcome: health.Success}
	r.Envelope, r.HTTPStatus, r.Content, r.UpstreamStatus = reply.Envelope, reply.HTTPStatus, reply.Content, reply.UpstreamStatus
	if reply.Status != api.StatusOK {
		r.outcome, r.RetryAfter = health.Refusal, int(math.Ceil(max(reply.RetryAfter.Seconds(), 0)))
		if reply.HTTPStatus == http.StatusTooManyRequests {
			r.RetryAfter = max(r.RetryAfter, 1)
		}
	} else if faults := t.manifest.CheckResult(reply.Result); len(faults) > 0 {
		// A fault's message quotes the result, which its owner may not be allowed to see.
		s.CountDrift(t.Row, fmt.Sprintf("%s at %.200s", faults[0].Code, t.event.Redactions.Text(faults[0].Pointer)))
	}
	return r
}

// setResult gives a reply the result that its hooks left, and keeps its content blocks from showing what they took out.
func setResult(reply *Reply, e *hookrule.Event) {
	before, after := jsonyaml.Value(""), jsonyaml.Value("")
	if len(reply.Content) > 0 && (len(e.Redactions) > 0 || string(reply.Result) != string(e.Result)) {
		before, after = jsonyaml.ValueOf(reply.Result), jsonyaml.ValueOf(e.Result)
	}
	if reply.Result = e.Result; !before.Exists() {
		return
	}
	if before == jsonyaml.Value(`{"content":`+string(reply.Content)+`}`) {
		if reply.Content = nil; after.Get("content").IsArray() {
			reply.Content = json.RawMessage(after.Get("content"))
		}
		return
	}
	blocks := jsonyaml.ValueOf(e.Redactions.Blocks(reply.Content))
	if reflect.DeepEqual(before.Tree(textOf), after.Tree(textOf)) {
		reply.Content = json.RawMessage(blocks)
		return
	}
	// A text block retells the result in words, where a field's name would not find the value.
	kept := []json.RawMessage{json.RawMessage(`{"type":"text","text":` + jsonyaml.Quote(string(after)) + `}`)}
	for _, block := range blocks.Items() {
		if !block.Get("text").Exists() && !block.Get("resource", "text").Exists() {
			kept = append(kept, json.RawMessage(block))
		}
	}
	reply.Content, _ = json.Marshal(kept) // every block came from JSON
}

func textOf(scalar jsonyaml.Value) any { return scalar.Text() }

// cacheValue is what a cache hook keeps of a reply: its result or, if it has content, a list of the two.
func cacheValue(reply Reply) json.RawMessage {
	if len(reply.Content) == 0 {
		return reply.Result
	}
	return json.RawMessage("[" + string(reply.Result) + "," + string(reply.Content) + "]")
}

// fromCache undoes cacheValue. An imported tool's result is never a list.
func fromCache(t *target, value json.RawMessage) (result, content json.RawMessage) {
	if !t.Kind.Traits().Imported || value[0] != '[' {
		return value, nil
	}
	pair := jsonyaml.ValueOf(value).Items()
	return json.RawMessage(pair[0]), json.RawMessage(pair[1])
}
