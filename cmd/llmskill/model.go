package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

const maxReplyBytes = 4 << 20

// model is one model behind a chat completions API.
type model struct{ baseURL, name, key string }

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func (m model) check() error {
	if base, err := url.Parse(m.baseURL); err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Host == "" {
		return fmt.Errorf("--base-url %q is not a URL: write it like http://127.0.0.1:11434/v1", m.baseURL)
	}
	return nil
}

func (m model) complete(ctx context.Context, task, text string) (string, error) {
	body, err := json.Marshal(map[string]any{"model": m.name, "messages": []message{{"system", task}, {"user", text}}})
	if err != nil {
		return "", err
	}
	address, err := url.JoinPath(m.baseURL, "chat/completions")
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	if key := strings.TrimSpace(m.key); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the model's API answered HTTP %d: check --base-url, --model and OPENAI_API_KEY", response.StatusCode)
	}
	return readCompletion(io.LimitReader(response.Body, maxReplyBytes))
}

func readCompletion(body io.Reader) (string, error) {
	var reply struct {
		Choices []struct {
			Message      message `json:"message"`
			FinishReason string  `json:"finish_reason"`
		} `json:"choices"`
	}
	if err := json.NewDecoder(body).Decode(&reply); err != nil {
		return "", fmt.Errorf("the model's API gave no chat completion: %w", err)
	}
	reason := "no choices"
	for _, choice := range reply.Choices {
		reason = choice.FinishReason
		if text := strings.TrimSpace(choice.Message.Content); text != "" && reason != "length" && reason != "content_filter" {
			return text, nil
		}
	}
	return "", fmt.Errorf("the model gave no whole answer (%q)", reason)
}
