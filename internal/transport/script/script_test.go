//go:build e2e

package script_test

import (
	"context"
	"net/http/httptest"
	"testing"

	"skillshub/internal/format/bundle"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/transporttest"
	"skillshub/internal/transport"
	"skillshub/internal/transport/script"
)

const echo = `import time
class Refusal(Exception): pass
def run(params):
    if params["text"] == "` + transporttest.Refuse + `":
        raise Refusal("` + transporttest.RefusalCode + `", "No.")
    if params["text"] == "` + transporttest.Hang + `":
        time.sleep(60)
    return params
`

func TestE2ETransportSuite(t *testing.T) {
	var config hub.Config
	hubtest.WithRunner(t)(&config)
	down := httptest.NewServer(nil)
	down.Close()
	target := transport.Target{
		Manifest: transporttest.Manifest(t, `"entry": "main.py",`),
		Digest:   bundle.Digest([]byte(echo)),
		Files: func(context.Context) (*bundle.Bundle, error) {
			return bundle.New("", []bundle.File{{Path: "main.py", Data: []byte(echo)}})
		},
	}
	transporttest.Suite{
		Up:   transporttest.Skill{Transport: config.Runner, Target: target},
		Down: transporttest.Skill{Transport: script.New(down.URL, "unused"), Target: target},
	}.Run(t)
}
