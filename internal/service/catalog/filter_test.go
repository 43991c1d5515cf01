package catalog

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
)

func TestEveryWireFilterHasOnePredicate(t *testing.T) {
	// These fields shape the search or its reply, and are read by package discovery.
	options := []string{"Learned", "Query", "Limit", "Mode", "MinScore", "Include", "Explain", "Format", "Toolset", "Collapse", "Why"}

	var filters, covered []string
	request := reflect.TypeFor[api.DiscoverRequest]()
	for field := range request.Fields() {
		if !slices.Contains(options, field.Name) {
			filters = append(filters, field.Name)
		}
	}
	for _, p := range predicates {
		covered = append(covered, request.Field(p.field).Name)
	}
	assert.ElementsMatch(t, filters, covered, "each filter in api.DiscoverRequest needs a predicate in filter.go")
	assert.LessOrEqual(t, len(predicates), 64, "Matcher has one bit for each")
}
