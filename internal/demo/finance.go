package demo

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

const sampleSource = "sample rates, not market data"

// perDollar holds round, made-up rates.
var perDollar = map[string]float64{
	"USD": 1, "EUR": 0.9, "GBP": 0.8, "CNY": 7.2, "HKD": 7.8, "JPY": 150, "CHF": 0.88, "CAD": 1.35, "AUD": 1.5,
}

type rateParams struct {
	From   string   `json:"from"`
	To     string   `json:"to"`
	Amount *float64 `json:"amount"`
}

type rateResult struct {
	Rate      float64 `json:"rate"`
	Converted float64 `json:"converted"`
	Source    string  `json:"source"`
}

func getExchangeRate(params rateParams) (*rateResult, *refusal) {
	from, to := strings.ToUpper(params.From), strings.ToUpper(params.To)
	for _, code := range []string{from, to} {
		if _, known := perDollar[code]; !known {
			codes := strings.Join(slices.Sorted(maps.Keys(perDollar)), ", ")
			return nil, &refusal{"UNKNOWN_CURRENCY", fmt.Sprintf("there is no sample rate for %s: use one of %s", code, codes)}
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

// totalExpenses calls its dependency directly, since both live in this process.
func totalExpenses(params expensesParams) (*expensesResult, *refusal) {
	total := 0.0
	for _, expense := range params.Expenses {
		exchange, refused := getExchangeRate(rateParams{From: expense.Currency, To: params.Currency})
		if refused != nil {
			return nil, refused
		}
		total += expense.Amount * exchange.Rate
	}
	return &expensesResult{Total: toCents(total), Source: sampleSource}, nil
}

func toCents(amount float64) float64 { return math.Round(amount*100) / 100 }
