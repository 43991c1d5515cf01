// Package demo holds a few working example skills: their manifests, and a handler that serves them with
// skillserver. None has side effects, so a smoke invoke runs like any other call. It also serves an MCP
// server and an OpenAPI service, for the hub to import.
package demo

import (
	"context"
	"embed"
	"net/http"

	"skillshub/api/skillserver"
)

//go:embed manifests
var files embed.FS

type example struct {
	manifest []byte
	serve    func(hubURL string) (*skillserver.Skill, error)
}

// examples is in dependency order.
func examples() []example {
	return []example{
		newExample("get_exchange_rate.yaml", getExchangeRate),
		newExample("total_expenses.yaml", totalExpenses),
		newExample("write_weekly_report.yaml", writeWeeklyReport),
		newExample("write_monthly_report.yaml", writeMonthlyReport),
		newExample("count_words.json", countWords),
		newExample("count_primes.yaml", countPrimes, skillserver.AsTask(skillserver.TaskLimits{Running: 4})),
		newExample("quote_opening.yaml", quoteOpening),
		newExample("summarize_article.yaml", summarizeArticle),
	}
}

func newExample[P, R any](file string, run func(context.Context, P) (R, error), options ...skillserver.Option) example {
	manifest := must(files.ReadFile("manifests/" + file))
	return example{manifest, func(hubURL string) (*skillserver.Skill, error) {
		return skillserver.New(manifest, run, append(options, skillserver.Harmless(), skillserver.WithHub(hubURL, ""))...)
	}}
}

// Manifests returns the examples' manifests, each after those that it depends on.
// They name no endpoint: publish them with the URL where Handler is served.
func Manifests() [][]byte {
	var manifests [][]byte
	for _, example := range examples() {
		manifests = append(manifests, example.manifest)
	}
	return manifests
}

// Handler serves each example at /v1/skills/{namespace}/{name}/invoke. They call
// their dependencies through the hub at hubURL. It serves the Sources too.
func Handler(hubURL string) http.Handler {
	mux := http.NewServeMux()
	for _, example := range examples() {
		skill := must(example.serve(hubURL))
		mux.Handle(skill.Path(), skill)
	}
	serveSources(mux)
	return mux
}

// must is only for the embedded files, where an error is a bug.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
