package demo

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"skillshub/api/skillserver"
)

const sampleSource = "sample rates, not market data"

// perDollar holds round, made-up rates.
var perDollar = map[string]float64{
	"USD": 1, "EUR": 0.9, "GBP": 0.8, "CNY": 7.2, "HKD": 7.8, "JPY": 150, "CHF": 0.88, "CAD": 1.35, "AUD": 1.5,
}

type rateParams struct {
	From   string   `json:"from"`
	To     string   `json:"to"`
	Amount *float64 `json:"amount,omitempty"`
}

type rateResult struct {
	Rate      float64 `json:"rate"`
	Converted float64 `json:"converted"`
	Source    string  `json:"source"`
}

func getExchangeRate(_ context.Context, params rateParams) (*rateResult, error) {
	from, to := strings.ToUpper(params.From), strings.ToUpper(params.To)
	for _, code := range []string{from, to} {
		if _, known := perDollar[code]; !known {
			codes := strings.Join(slices.Sorted(maps.Keys(perDollar)), ", ")
			return nil, skillserver.Refuse("UNKNOWN_CURRENCY", "there is no sample rate for %s: use one of %s", code, codes)
		}
	}
	rate, amount := perDollar[to]/perDollar[from], 1.0
	if params.Amount != nil {
		amount = *params.Amount
	}
	return &rateResult{Rate: rate, Converted: toCents(amount * rate), Source: sampleSource}, nil
}

type expensesParams struct {
	Currency string `json:"currency"`
	Expenses []struct {
		Amount   float64 `json:"amount"`
		Currency string  `json:"currency"`
	} `json:"expenses"`
}

type expensesResult struct {
	Total  float64 `json:"total"`
	Source string  `json:"source"`
}

func totalExpenses(ctx context.Context, params expensesParams) (*expensesResult, error) {
	total, rates := 0.0, map[string]*rateResult{}
	for _, expense := range params.Expenses {
		from := strings.ToUpper(expense.Currency)
		if rates[from] == nil {
			var err error
			if rates[from], err = lookUpRate(ctx, rateParams{From: from, To: params.Currency}); err != nil {
				return nil, err
			}
		}
		total += expense.Amount * rates[from].Rate
	}
	return &expensesResult{Total: toCents(total), Source: sampleSource}, nil
}

// lookUpRate calls the dependency through the hub, on the caller's behalf. A smoke or direct call has no
// delegate token, and the demo has no token of its own, so then it calls the function directly.
func lookUpRate(ctx context.Context, params rateParams) (*rateResult, error) {
	if !skillserver.CallOf(ctx).Delegated() {
		return getExchangeRate(ctx, params)
	}
	return skillserver.Invoke[*rateResult](ctx, "finance.currency/get_exchange_rate", params)
}

func toCents(amount float64) float64 { return math.Round(amount*100) / 100 }
