package gateway_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// postUntil sends the request "r1", and hangs up when ctx ends.
func postUntil(ctx context.Context, c *hubtest.Caller, id string) error {
	body := strings.NewReader(`{"request_id": "r1", "params": {"text": "hello"}}`)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/v1/skills/"+id+"/invoke", body)
	if err != nil {
		return err
	}
	request.Header = c.Header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func makePrivate(h *hubtest.Hub, namespace string) {
	h.Put("/v1/namespaces/"+namespace, `{"visibility": "private"}`).Want(http.StatusOK)
}
