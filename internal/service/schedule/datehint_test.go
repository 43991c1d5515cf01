package schedule_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestAMissingDateShowsTheParamToWrite(t *testing.T) {
	h := start(t)
	refusal := func(name string, params fields) string {
		return h.Put("/v1/schedules/daily", spec(fields{"skill": "acme/" + name, "params": params})).Refused(api.CodeInvalidRequest).Errors[0].Message
	}
	h.Publish(hubtest.Manifest("acme/weekly").With("input_schema", hubtest.Object("start_date", "endDate", "candidate")))
	assert.Contains(t, refusal("weekly", fields{"period": "yesterday"}), `start_date: "{{yesterday}}", endDate: "{{yesterday}}"`)
	assert.Contains(t, refusal("weekly", fields{"period": "Last month"}), `start_date: "{{month_start-1mo}}", endDate: "{{month_end-1mo}}"`)
	assert.Contains(t, refusal("weekly", fields{"start_date": "2030-01-01"}), `write endDate: "{{date}}"`)
	assert.NotContains(t, refusal("weekly", fields{"start_date": "a", "endDate": "b"}), "{{")

	h.Publish(hubtest.Manifest("acme/feed").With("input_schema", fields{"type": "object", "required": []string{"after"}, "properties": fields{
		"after": fields{"type": "string", "format": "date-time", "example": "2030-01-01T00:00:00Z"},
	}}).Without("output_schema"))
	assert.Contains(t, refusal("feed", fields{}), `after: "{{now}}"`)
}
