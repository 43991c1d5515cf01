package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
)

// releaseSpeedUp is how many times the release's hybrid searches a second the hub should answer.
const releaseSpeedUp = 3

type hybridCommand struct {
	Release   string        `type:"existingfile" placeholder:"BINARY" help:"An older skillshub binary to measure beside the hub."`
	Set       string        `default:"seal_tools" help:"The set to load."`
	RunLength time.Duration `default:"3s" help:"How long each run lasts."`
	Runs      int           `default:"5" help:"How many runs a median is taken of."`
}

// Validate is called by the flag parser.
func (c *hybridCommand) Validate() error {
	if c.RunLength <= 0 || c.Runs < 1 {
		return errors.New("--run-length and --runs must be above 0")
	}
	return nil
}

func (c *hybridCommand) measure(ctx context.Context, lab *lab) (report, error) {
	if lab.EmbeddingModel == "" {
		return nil, errors.New("hybrid needs --embedding-model=NAME")
	}
	set, err := readDataset(filepath.Join(lab.Data, c.Set))
	if err != nil {
		return nil, err
	}
	current, err := startEmbedded(ctx, lab, lab.Hub, set, nil)
	if err != nil {
		return nil, err
	}
	hubs, trials := []*hub{current}, []trial{{"Hub", freshSearches(current.url, set.queries).run}}
	if c.Release != "" {
		release, err := startEmbedded(ctx, lab, c.Release, set, current)
		if err != nil {
			return nil, fmt.Errorf("the release: %w", err)
		}
		hubs, trials = append(hubs, release), append(trials, trial{"Release", freshSearches(release.url, set.queries).run})
	}
	if err := lab.warmUp(ctx, c.RunLength/2, trials...); err != nil {
		return nil, err
	}
	samples, err := lab.interleave(ctx, c.Runs, c.RunLength, trials...)
	if err != nil {
		return nil, err
	}

	figures := table{{fmt.Sprintf("At %d skills", current.size), "Hybrid searches/s", "p50 ms", "p99 ms", "Share answered lexically", "MB"}}
	for i, got := range samples {
		memory, err := hubs[i].resident()
		if err != nil {
			return nil, err
		}
		figures.add(trials[i].name, fmt.Sprintf("%.1f", got.perSecond), milliseconds(got.p50), milliseconds(got.p99),
			decimal(got.unmarked), whole(memory))
	}
	result := report{figures.String()}
	if c.Release != "" {
		ratio := atLeast("Hub ÷ release", samples[0].perSecond/samples[1].perSecond, releaseSpeedUp)
		result = append(result, table{{"Measure", "Figure", "Target", "Result"}, ratio}.String())
	}
	return append(result, "Model: `"+lab.EmbeddingModel+"`."), nil
}

// startEmbedded returns a hub whose skills all have vectors. Those of a donor, if there is one, save it minutes of computing.
func startEmbedded(ctx context.Context, lab *lab, binary string, set *dataset, donor *hub) (*hub, error) {
	lab.progress("publishing %d skills to %s", len(set.skills), binary)
	// The timeout is long, so that a slow hub is not also charged for work that it gives up.
	h, err := lab.startBinary(ctx, binary, lab.EmbeddingModel, "--embedding-timeout", "10s")
	if err == nil && donor != nil {
		err = copyVectors(ctx, h, donor)
	}
	if err != nil {
		return nil, err
	}
	if err := h.grow(ctx, set, len(set.skills)); err != nil {
		return nil, err
	}
	return h, h.await(ctx, embeddingsGauge)
}

func copyVectors(ctx context.Context, to, from *hub) error {
	source, err := pgx.Connect(ctx, from.databaseURL("postgres"))
	if err != nil {
		return err
	}
	defer source.Close(ctx)
	target, err := pgx.Connect(ctx, to.databaseURL("postgres"))
	if err != nil {
		return err
	}
	defer target.Close(ctx)
	rows, err := source.Query(ctx, "TABLE embeddings")
	if err != nil {
		return err
	}
	defer rows.Close()
	var columns []string
	for _, field := range rows.FieldDescriptions() {
		columns = append(columns, field.Name)
	}
	_, err = target.CopyFrom(ctx, pgx.Identifier{"embeddings"}, columns, rows)
	return err
}

// freshSearches ends each query with the call's number, so that no cache can answer it.
func freshSearches(url string, queries []query) *load {
	return &load{
		url:   url,
		calls: searchCalls(queries[:1], hybrid),
		// A saturated hub answers lexically, which must not pass for hybrid speed.
		mark: []byte(`"mode":"hybrid"`),
		body: func(to []byte, n int64) []byte {
			text := fmt.Sprint(queries[scattered(n, len(queries))].Text, " ", n)
			body, _ := json.Marshal(searchRequest{text, depth, hybrid}) // strings and numbers always encode
			return append(to[:0], body...)
		},
	}
}

// scattered visits every index in steps of a large prime. A set may be sorted from short queries to long,
// and a slow hub, which gets through few of them, must meet the same mix as a fast one.
func scattered(n int64, count int) int64 {
	return n * 1_000_003 % int64(count)
}
