package main

import (
	"context"
	"errors"
	"slices"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/mapping"
	bleveQuery "github.com/blevesearch/bleve/v2/search/query"
	index "github.com/blevesearch/bleve_index_api"
)

const bleveBatch = 5000

// bleveFields is how a Bleve index is laid out: each searched field, with its boost.
type bleveFields map[string]float64

var (
	// weightedFields ranks by field, as the hub and the Postgres reference do.
	weightedFields = bleveFields{"names": 2, "description": 1, "details": 0.5}
	// oneField is Bleve at its fastest: a term costs one posting list, and not three.
	oneField = bleveFields{"text": 1}
)

type bleveEngine struct {
	bleve.Index
	fields bleveFields
}

func (f bleveFields) open(ctx context.Context, dir string, documents func() ([]document, error)) (engine, error) {
	opened, err := bleve.Open(dir)
	if !errors.Is(err, bleve.ErrorIndexPathDoesNotExist) {
		return bleveEngine{opened, f}, err
	}
	all, err := documents()
	if err != nil {
		return nil, err
	}
	created, err := bleve.New(dir, f.mapping())
	if err != nil {
		return nil, err
	}
	e := bleveEngine{created, f}
	return e, e.fill(ctx, all)
}

// mapping keeps nothing that a search does not read.
func (f bleveFields) mapping() mapping.IndexMapping {
	fields := bleve.NewDocumentStaticMapping()
	for name := range f {
		fields.AddFieldMappingsAt(name, &mapping.FieldMapping{Type: "text", Analyzer: en.AnalyzerName, Index: true})
	}
	fields.AddFieldMappingsAt("title", &mapping.FieldMapping{Type: "text", Store: true})
	fields.AddFieldMappingsAt("shown", &mapping.FieldMapping{Type: "text", Store: true})

	m := bleve.NewIndexMapping()
	m.DefaultMapping, m.ScoringModel = fields, index.BM25Scoring
	return m
}

// fill leaves the index in one segment, where Bleve searches fastest.
func (e bleveEngine) fill(ctx context.Context, documents []document) error {
	for chunk := range slices.Chunk(documents, bleveBatch) {
		batch := e.NewBatch()
		for _, d := range chunk {
			if err := batch.Index(d.ID, map[string]any{
				"names": d.names, "description": d.Description, "details": d.details,
				"text": d.names + " " + d.Description + " " + d.details, "title": d.Title, "shown": d.Description,
			}); err != nil {
				return err
			}
		}
		if err := e.Batch(batch); err != nil {
			return err
		}
	}
	inner, err := e.Advanced()
	if err != nil {
		return err
	}
	return inner.(*scorch.Scorch).ForceMerge(ctx, nil)
}

func (e bleveEngine) search(ctx context.Context, text string, limit int) ([]hit, error) {
	var matches []bleveQuery.Query
	for name, boost := range e.fields {
		match := bleve.NewMatchQuery(text)
		match.SetField(name)
		match.SetBoost(boost)
		matches = append(matches, match)
	}
	asked := matches[0]
	if len(matches) > 1 {
		asked = bleve.NewDisjunctionQuery(matches...)
	}
	request := bleve.NewSearchRequestOptions(asked, limit, 0, false)
	request.Fields = []string{"title", "shown"}
	found, err := e.SearchInContext(ctx, request)
	if err != nil {
		return nil, err
	}
	hits := make([]hit, len(found.Hits))
	for i, match := range found.Hits {
		title, _ := match.Fields["title"].(string)
		description, _ := match.Fields["shown"].(string)
		hits[i] = hit{namespace, match.ID, version, title, description, match.Score}
	}
	return hits, nil
}
