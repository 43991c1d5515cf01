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
		"convert 100 EUR into USD":        `{"amount": 100, "from": "EUR", "to": "USD"}`,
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
		got, err := json.Marshal(Params(Read(request), spec))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), request)
	}
}

func newExample(query, params string) api.Example {
	return api.Example{Query: query, Params: json.RawMessage(params)}
}

func assertSuggests(t *testing.T, spec *api.Spec, wants map[string]string) {
	t.Helper()
	for request, want := range wants {
		got, err := json.Marshal(Params(Read(request), spec))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), "%s, after %s", request, spec.Examples)
	}
}

const exchangeSchema = `{"properties": {"from": {"type": "string"}, "to": {"type": "string"}, "amount": {"type": "number", "minimum": 0}}}`

func TestExamplesTeachValuesHoweverTheyAreWorded(t *testing.T) {
	t.Parallel()
	for _, second := range []api.Example{
		newExample("人民币", `{"from": "CNY"}`),
		newExample("人民币汇率", `{"to": "CNY"}`),
		newExample("欧元兑人民币", `{"to": "CNY", "from": "EUR"}`),
		newExample("100人民币能换多少美元？", `{"amount": 100, "from": "CNY", "to": "USD"}`),
		newExample("帮我查一下今天英镑对人民币的牌价", `{"from": "GBP", "to": "CNY"}`),
	} {
		spec := &api.Spec{Description: "查询汇率", InputSchema: json.RawMessage(exchangeSchema)}
		spec.Examples = []api.Example{newExample("美元兑日元", `{"from": "USD", "to": "JPY"}`), second}
		assertSuggests(t, spec, map[string]string{
			"200人民币换成日元":     `{"amount": 200, "from": "CNY", "to": "JPY"}`,
			"请把1,500日元兑换成美元": `{"amount": 1500, "from": "JPY", "to": "USD"}`,
			"日元兑人民币汇率":       `{"from": "JPY", "to": "CNY"}`,
			"泰铢换成日元":         `{"to": "JPY"}`,
			"3万人民币换成日元":      `{"from": "CNY", "to": "JPY"}`,
			"2024年日元兑美元":     `{"from": "JPY", "to": "USD"}`,
			"多少人民币能换200日元":   `{}`,
			"人民币和日元":         `{}`,
			"不要换成日元":         `{}`,
			"换成日元还是换成美元":     `{}`,
			"换成日元或者美元":       `{}`,
			"100还是200泰铢":     `{}`,
		})
	}
}

func TestExamplesTeachEnglishWords(t *testing.T) {
	t.Parallel()
	spec := &api.Spec{Name: "convert_currency", InputSchema: json.RawMessage(exchangeSchema), Examples: []api.Example{
		newExample("convert 5 dollars to yen", `{"amount": 5, "from": "USD", "to": "JPY"}`),
		newExample("how much is a euro in pounds", `{"from": "EUR", "to": "GBP"}`),
	}}
	assertSuggests(t, spec, map[string]string{
		"change 20 euros into dollars":  `{"amount": 20, "from": "EUR", "to": "USD"}`,
		"what is 7.5 yen in euros":      `{"amount": 7.5, "from": "JPY", "to": "EUR"}`,
		"Canadian dollars to pounds":    `{"to": "GBP"}`,
		"how many yen in a pound":       `{}`,
		"I want the dollar to go up":    `{}`,
		"the euro and the yen, in 2024": `{}`,
	})
}

func TestOnlyWhatAnExampleSaysIsTaught(t *testing.T) {
	t.Parallel()
	spec := &api.Spec{Name: "weather", Description: "天气预报", Examples: []api.Example{
		newExample("北京天气", `{"city": "Beijing"}`),
		newExample("will it rain", `{"city": "London"}`),
		newExample("weather in Paris", `{"city": "Paris"}`),
		newExample("weather in Oslo for my trip", `{"city": "Oslo", "unit": "celsius"}`),
		newExample("weather in Rome at Easter", `{"city": "Rome", "date": "2030-04-21"}`),
	}}
	spec.InputSchema = json.RawMessage(`{"required": ["city", "date"], "properties": {"city": {}, "unit": {}, "date": {}}}`)
	assertSuggests(t, spec, map[string]string{
		"明天北京的天气怎么样":        `{"city": "Beijing"}`,
		"Paris weather":     `{"city": "Paris"}`,
		"rain in Tokyo":     `{}`,
		"Paris Hilton":      `{}`,
		"Paris or Oslo":     `{}`,
		"a trip, at Easter": `{}`,
	})
}

func TestLoneNumberFillsALoneNumericParam(t *testing.T) {
	t.Parallel()
	schema := `{"properties": {"city": {"type": "string"}, "days": {"type": ["integer", "null"], "minimum": 1, "maximum": 14}}}`
	assertSuggests(t, &api.Spec{InputSchema: json.RawMessage(schema)}, map[string]string{
		"forecast 5": `{"days": 5}`, "rain in 3 days": `{"days": 3}`, "未来７天": `{"days": 7}`,
		"2 weeks": `{}`, "at 5": `{}`, "5 pm": `{}`, "May 5": `{}`, "10% rain": `{}`, "route #9": `{}`, "3 or 4 days": `{}`,
		"2.5 days": `{}`, "15 days": `{}`, "0 days": `{}`, "007": `{}`, "not 3 days": `{}`, "COVID-12": `{}`, "more than 3 days": `{}`,
	})
	two := `{"properties": {"width": {"type": "number"}, "height": {"anyOf": [{"type": "integer"}, {"type": "null"}]}}}`
	assertSuggests(t, &api.Spec{InputSchema: json.RawMessage(two)}, map[string]string{"make it 5": `{}`})
}
