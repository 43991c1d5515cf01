package main

import (
	"context"
	"errors"
	"slices"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/mapping"
	index "github.com/blevesearch/bleve_index_api"
)

const bleveBatch = 5000

type bleveEngine struct{ bleve.Index }

func openBleve(ctx context.Context, dir string, documents func() ([]document, error)) (engine, error) {
	opened, err := bleve.Open(dir)
	if !errors.Is(err, bleve.ErrorIndexPathDoesNotExist) {
		return bleveEngine{opened}, err
	}
	all, err := documents()
	if err != nil {
		return nil, err
	}
	created, err := bleve.New(dir, bleveMapping())
	if err != nil {
		return nil, err
	}
	e := bleveEngine{created}
	return e, e.fill(ctx, all)
}

// bleveMapping searches one field, so that a term costs one posting list and not
// one for each field, and keeps nothing that a search does not read.
func bleveMapping() mapping.IndexMapping {
	fields := bleve.NewDocumentStaticMapping()
	fields.AddFieldMappingsAt("text", &mapping.FieldMapping{Type: "text", Analyzer: en.AnalyzerName, Index: true})
	fields.AddFieldMappingsAt("title", &mapping.FieldMapping{Type: "text", Store: true})
	fields.AddFieldMappingsAt("description", &mapping.FieldMapping{Type: "text", Store: true})

	m := bleve.NewIndexMapping()
	m.DefaultMapping, m.DefaultField, m.ScoringModel = fields, "text", index.BM25Scoring
	return m
}

// fill leaves the index in one segment, where Bleve searches fastest.
func (e bleveEngine) fill(ctx context.Context, documents []document) error {
	for chunk := range slices.Chunk(documents, bleveBatch) {
		batch := e.NewBatch()
		for _, d := range chunk {
			text := d.names + " " + d.Description + " " + d.details
			if err := batch.Index(d.ID, map[string]any{"text": text, "title": d.Title, "description": d.Description}); err != nil {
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
	request := bleve.NewSearchRequestOptions(bleve.NewMatchQuery(text), limit, 0, false)
	request.Fields = []string{"title", "description"}
	found, err := e.SearchInContext(ctx, request)
	if err != nil {
		return nil, err
	}
	hits := make([]hit, len(found.Hits))
	for i, match := range found.Hits {
		title, _ := match.Fields["title"].(string)
		description, _ := match.Fields["description"].(string)
		hits[i] = hit{namespace, match.ID, version, title, description, match.Score}
	}
	return hits, nil
}
