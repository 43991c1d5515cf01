package plugin_test

import (
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// untilEight takes a new hub's clock from noon to 08:00.
const untilEight = 20 * time.Hour

type files map[string]string

// world is a hub, and plugins whose skills its endpoint serves.
type world struct{ *hubtest.Hub }

func start(t *testing.T, options ...hubtest.Option) world {
	t.Helper()
	t.Parallel()
	return world{hubtest.Start(t, options...)}
}

// plugin returns the files of a version with these skills, which take its version.
func (w world) plugin(name, version string, skills ...string) files {
	made := files{"plugin.yaml": fmt.Sprintf("name: %s\nversion: %s\n", name, version)}
	for _, skill := range skills {
		made["skills/"+skill+".json"] = string(w.draft(skill).JSON())
	}
	return made
}

func (w world) draft(skill string) hubtest.Draft {
	return hubtest.Manifest("acme/"+skill).Without("namespace").Without("version").With("endpoint", w.Endpoint.URL)
}

// with appends to a file.
func (f files) with(path, content string) files {
	f = maps.Clone(f)
	f[path] += content
	return f
}

func send(as *hubtest.Caller, namespace string, f files) *hubtest.Reply {
	return as.Post("/v1/plugins?namespace="+namespace, hubtest.Zip(f))
}

func (w world) stage(f files) api.PluginVersion {
	return hubtest.Decode[api.PluginVersion](send(w.Caller, "acme", f).Want(http.StatusCreated))
}

func (w world) activate(name, version string) *hubtest.Reply {
	return w.Put("/v1/plugins/acme/"+name+"/active", api.Activation{Version: version})
}

func (w world) install(f files) {
	staged := w.stage(f)
	w.activate(staged.Name, staged.Version).Want(http.StatusOK)
}

func (w world) call(path string) *hubtest.Reply {
	return w.Post("/v1/skills/"+path, `{"params": {"text": "the secret word"}}`)
}

func (w world) served(path string) api.GatewayReply {
	return hubtest.Decode[api.GatewayReply](w.call(path).Want(http.StatusOK))
}

// parts lists the hooks and schedules that plugins have put in force.
func (w world) parts() (names []string) {
	for _, hook := range hubtest.Items[api.Hook](w.Caller, "/v1/hooks") {
		if hook.Plugin != "" {
			names = append(names, hook.Name)
		}
	}
	for _, job := range hubtest.Items[api.Schedule](w.Caller, "/v1/schedules") {
		names = append(names, job.Name)
	}
	return names
}

func redacting(replacement string) string {
	return "event: after_skill_call\naction: {type: redact, patterns: [secret], replacement: '" + replacement + "'}\n"
}

func job(name, task string) string {
	return fmt.Sprintf("- {name: %s, cron: '0 8 * * *', task: %s, params: {text: hello}}\n", name, task)
}

// placed gives each fault as "FILE CODE".
func placed(faults []api.Fault) (places []string) {
	for _, fault := range faults {
		places = append(places, fault.File+" "+fault.Code)
	}
	return places
}
