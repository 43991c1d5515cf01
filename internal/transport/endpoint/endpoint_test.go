package endpoint

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"skillshub/api"
	"skillshub/internal/testkit/transporttest"
	"skillshub/internal/transport"
)

func echo(w http.ResponseWriter, r *http.Request) {
	var request struct{ Params struct{ Text *string } }
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &request)
	reply := api.Envelope{Status: api.StatusOK}
	switch text := request.Params.Text; {
	case r.Method == http.MethodGet && r.URL.Path == "/tasks/1":
		reply.Result = json.RawMessage(`{"text": "task"}`)
	case text == nil:
		reply = api.Envelope{Status: api.StatusError, Code: string(api.CodeInvalidParam)}
	case *text == transporttest.Refuse:
		reply = api.Envelope{Status: api.StatusError, Code: transporttest.RefusalCode}
	case *text == transporttest.Task:
		reply = api.Envelope{Status: api.StatusInProgress, TaskID: "1", ProgressURL: "http://" + r.Host + "/tasks/1"}
	case *text == transporttest.Hang:
		<-r.Context().Done()
	default:
		reply.Result, _ = json.Marshal(map[string]string{"text": *text})
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func TestTransportSuite(t *testing.T) {
	client, up := serve(t, echo)
	down := httptest.NewServer(nil)
	down.Close()
	at := func(url string) transporttest.Skill {
		return transporttest.Skill{Transport: New(client.Client), Target: transport.Target{Manifest: transporttest.Manifest(t, ""), Endpoint: url}}
	}
	transporttest.Suite{Up: at(up.URL), Down: at(down.URL), HasTasks: true}.Run(t)
}
