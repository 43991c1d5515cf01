package demo

import (
	_ "embed" // for the OpenAPI document
	"encoding/json"
	"net/http"
	"time"

	"skillshub/api"
)

//go:embed calendar.yaml
var calendarDocument []byte

// Sources returns one source of each type, for a Handler that is served at base.
func Sources(base string) []api.Source {
	// The port is the demo's for one run only, so a later run must not sync from it.
	onRequest := new(api.Duration(0))
	return []api.Source{
		{Namespace: "colors", Name: "tools", SourceSettings: api.SourceSettings{
			Type: string(api.KindMCP), URL: base + "/mcp", Interval: onRequest, TrustAnnotations: true,
		}},
		{Namespace: "calendar", Name: "api", SourceSettings: api.SourceSettings{
			Type: string(api.KindOpenAPI), URL: base + "/calendar/openapi.yaml", Interval: onRequest,
		}},
	}
}

func serveSources(mux *http.ServeMux) {
	mux.Handle("/mcp", colorServer())
	mux.HandleFunc("GET /calendar/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(calendarDocument) })
	mux.HandleFunc("GET /calendar/days/{day}", getWeekday)
}

func getWeekday(w http.ResponseWriter, r *http.Request) {
	day, err := time.Parse(time.DateOnly, r.PathValue("day"))
	if err != nil {
		http.Error(w, "there is no such day: write one such as 2000-01-01", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]string{"weekday": day.Weekday().String()}) // fails only if the caller has left
}
