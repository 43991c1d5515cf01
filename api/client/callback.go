package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"skillshub/api"
)

var callbackPath = regexp.MustCompile(`/v1/tasks/\w+/callback\?signature=[\w-]+$`)

// Callback reports a task's progress or its outcome, as the skill that got callbackURL with the call. It needs no
// token. The report goes to this client's hub whatever host the URL names, since anyone who can reach a skill can
// hand it a URL.
func (c *Client) Callback(ctx context.Context, callbackURL string, envelope api.Envelope) error {
	path := callbackPath.FindString(callbackURL)
	if path == "" {
		return errors.New("this is not a callback URL: only a call through the hub's gateway brings one")
	}
	payload, err := json.Marshal(envelope)
	if err != nil {
		return fmt.Errorf("encode the envelope: %w", err)
	}
	return c.expectNoContent(ctx, http.MethodPost, path, payload)
}
