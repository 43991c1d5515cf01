package suggest

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func TestParams(t *testing.T) {
	t.Parallel()
	spec := &api.Spec{
		InputSchema: json.RawMessage(`{"properties": {
			"from": {"enum": ["USD", "EUR", "TRY"]}, "to": {"enum": ["USD", "EUR", "TRY"]}, "amount": {"type": "number"},
			"period": {"enum": ["daily", "year", "year_to_date", "每周", "all"]}, "decimals": {"enum": [2, 4]}}}`),
		Examples: []api.Example{
			{Query: "convert 100 USD into EUR", Params: json.RawMessage(`{"from": "USD", "to": "EUR", "amount": 100}`)},
			{Query: "What is a dollar worth in lira?", Params: json.RawMessage(`{"from": "USD", "to": "TRY"}`)},
		},
	}
	for request, want := range map[string]string{
		"what is a dollar worth in lira":  `{"from": "USD", "to": "TRY"}`,
		"what is a pound worth in lira":   `{}`,
		"convert 100 EUR into USD":        `{"amount": 100}`,
		"convert 100.5 USD into yen":      `{"from": "USD"}`,
		"convert -100 yen into EUR":       `{"to": "EUR"}`,
		"daily rate from eur to ＵＳＤ":      `{"from": "EUR", "to": "USD", "period": "daily"}`,
		"try all rates for 2 days":        `{}`,
		"year to date, with decimals 4":   `{"period": "year_to_date", "decimals": 4}`,
		"daily, or for the year":          `{}`,
		"for the year, not daily":         `{"period": "year"}`,
		"给我每周的汇率":                         `{"period": "每周"}`,
		"不要每周的汇率":                         `{}`,
		"how are EUR and USD doing today": `{}`,
		"":                                `{}`,
	} {
		got, err := json.Marshal(Params(request, spec))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), request)
	}
}
