//go:build chaos

package chaos

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

type kind string

const (
	searching  kind = "search"
	quoting    kind = "idempotent call"
	paying     kind = "recorded call"
	usingTool  kind = "recorded call to an MCP tool"
	usingAPI   kind = "recorded call to an OpenAPI operation"
	publishing kind = "manifest publish"
	uploading  kind = "package publish"
	yanking    kind = "yank"
	fetching   kind = "download"
)

var writes = []kind{paying, publishing, uploading, yanking}

// payments lists the kinds of recorded call.
var payments = []kind{paying, usingTool, usingAPI}

// release is a publish that a hub acknowledged.
type release struct {
	name, version, digest string
	// content is the manifest, or the package's one data file.
	content  []byte
	packaged bool
	yanked   atomic.Bool
}

func (r *release) path() string { return "/v1/skills/acme/" + r.name + "/versions/" + r.version }

// fetch fails unless the release's own bytes come back.
func (r *release) fetch(c caller) answer {
	var a answer
	var content []byte
	if !r.packaged {
		a = c.get(r.path() + "/manifest")
		content = a.body
	} else if a = c.get(r.path() + "/archive"); a.ok() {
		if archive, err := zip.NewReader(bytes.NewReader(a.body), int64(len(a.body))); err == nil {
			for _, file := range archive.File {
				if path.Base(file.Name) == "data.txt" {
					content, _ = fs.ReadFile(archive, file.Name)
				}
			}
		}
	}
	if a.ok() && !bytes.Equal(content, r.content) {
		a.err = errors.New("these are not the bytes that were published")
	}
	return a
}

// mark is what became of a request: its kind, where it went, and how it ended.
type mark struct {
	kind kind
	at   *entrance
	// refused is for a write that was turned away wholly within an outage.
	refused bool
}

// load is the mixed traffic of one scenario, and its account.
type load struct {
	name     string
	endpoint string
	// flawless allows no refusal at all.
	flawless bool
	// earlier are the releases of past scenarios, which every replica has.
	earlier []*release

	mu       sync.Mutex
	releases []*release
	// paid holds the request_ids that were answered with success.
	paid  map[string]bool
	marks map[mark]int
	wrong []string

	requests, searches, failedSearches, unknown, unavailable int
}

// start runs one worker of each kind at each entrance.
func (l *load) start(t *testing.T, entrances []*entrance) (stop func()) {
	t.Helper()
	var searchers, others []func(int)
	for i, at := range entrances {
		name := fmt.Sprintf("%s-%d", l.name, i)
		searchers = append(searchers, func(int) { l.try(searching, at, at.search) })
		others = append(others,
			func(int) { l.try(quoting, at, func() answer { return at.invoke("quote", "", "price") }) },
			func(turn int) { l.publish(at, name, turn) },
			func(turn int) { l.upload(at, name+"-files", turn) },
			func(turn int) { l.revisit(yanking, at, i+turn*len(entrances)) },
			func(turn int) { l.revisit(fetching, at, i+turn*len(entrances)) },
		)
		for _, k := range payments {
			// Whatever comes of a call, it is repeated at the next entrance.
			others = append(others, func(turn int) {
				id := fmt.Sprint(name, "-", payees[k], "-", turn)
				l.pay(k, at, id)
				l.pay(k, entrances[(i+1)%len(entrances)], id)
			})
		}
	}
	stopSearchers, stopOthers := repeat(t, 20*time.Millisecond, searchers...), repeat(t, 200*time.Millisecond, others...)
	return func() { stopOthers(); stopSearchers() }
}

func (l *load) publish(at *entrance, name string, turn int) {
	r := &release{name: name, version: fmt.Sprint("1.0.", turn)}
	r.content = hubtest.Manifest("acme/" + name + "@" + r.version).JSON()
	l.submit(publishing, at, r, "endpoint="+l.endpoint, r.content)
}

func (l *load) upload(at *entrance, name string, turn int) {
	r := &release{name: name, version: fmt.Sprint("1.0.", turn), packaged: true}
	r.content = bytes.Repeat(fmt.Appendf(nil, "Line of %s %s.\n", name, r.version), 100)
	archive := hubtest.Zip(map[string]string{"SKILL.md": hubtest.SkillMD(name, "Keeps notes.", "Read the data."), "data.txt": string(r.content)})
	l.submit(uploading, at, r, "namespace=acme&version="+r.version, archive)
}

func (l *load) submit(k kind, at *entrance, r *release, query string, body []byte) {
	if a := l.try(k, at, func() answer { return at.send(http.MethodPost, "/v1/skills?"+query, body) }); a.ok() {
		var published api.Published
		_ = json.Unmarshal(a.body, &published) // the audit would miss the digest
		r.digest = published.Digest
		l.mu.Lock()
		defer l.mu.Unlock()
		l.releases = append(l.releases, r)
	}
}

// revisit yanks an earlier manifest, or downloads an earlier package.
func (l *load) revisit(k kind, at *entrance, turn int) {
	var fitting []*release
	for _, r := range l.earlier {
		if r.packaged == (k == fetching) {
			fitting = append(fitting, r)
		}
	}
	if len(fitting) == 0 {
		return
	}
	r := fitting[len(fitting)-1-turn%len(fitting)]
	if k == fetching {
		l.try(k, at, func() answer { return r.fetch(at.anonymous()) })
	} else if l.try(k, at, func() answer { return at.send(http.MethodPut, r.path()+"/yank", nil) }).ok() {
		r.yanked.Store(true)
	}
}

func (l *load) pay(k kind, at *entrance, id string) {
	if l.try(k, at, func() answer { return at.invoke(payees[k], id, id) }).ok() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.paid[id] = true
	}
}

// try sends a request, and judges its answer by what was true all the while.
func (l *load) try(k kind, at *entrance, send func() answer) answer {
	life, contact := at.life.Load(), at.contact.Load()
	a := send()
	live := life%2 == 0 && life == at.life.Load()
	outage := contact%2 == 1 && contact == at.contact.Load()
	fromMemory := k == searching || k == quoting

	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests++
	if k == searching && live {
		if l.searches++; !a.ok() {
			l.failedSearches++
		}
	}
	switch {
	case a.ok() && outage && (k == publishing || k == uploading):
		l.wrong = append(l.wrong, fmt.Sprintf("a %s was acknowledged without the database", k))
	case a.ok():
		l.marks[mark{k, at, false}]++
	case !live && (a.err != nil || a.shed()): // it was dead, or starting
	case !l.flawless && !fromMemory && a.shed() && a.status == http.StatusServiceUnavailable:
		if l.unavailable++; outage {
			l.marks[mark{k, at, true}]++
		}
	case !l.flawless && slices.Contains(payments, k) && a.code == string(api.CodeOutcomeUnknown):
		l.unknown++
	default:
		l.wrong = append(l.wrong, fmt.Sprintf("%s: %s", k, a))
	}
	return a
}

// awaitMore waits until each kind has ended in one way so many more times. It
// gives up at the first wrong answer, which the audit reports.
func (l *load) awaitMore(t *testing.T, count int, refused bool, kinds []kind, entrances ...*entrance) {
	t.Helper()
	wanted := map[mark]int{}
	l.mu.Lock()
	for _, at := range entrances {
		for _, k := range kinds {
			wanted[mark{k, at, refused}] = l.marks[mark{k, at, refused}] + count
		}
	}
	l.mu.Unlock()
	for m, least := range wanted {
		await(t, fmt.Sprintf("a %s at %s ends with refused=%t", m.kind, m.at.url, refused), func() bool {
			l.mu.Lock()
			defer l.mu.Unlock()
			return l.marks[m] >= least || len(l.wrong) > 0
		})
	}
}
