package embedding

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// maxBatchSize is the most that Text Embeddings Inference takes by default.
	maxBatchSize = 32
	// maxTextBytes keeps a text within the 8,192 tokens that hosted models take.
	maxTextBytes = 8000
	// maxReplyPerText has room for 8,192 numbers, each on an indented line.
	maxReplyPerText = 512 << 10
	requestTimeout  = 2 * time.Minute
)

// remote asks an OpenAI-compatible server.
type remote struct {
	endpoint      *url.URL
	model, apiKey string
	client        *http.Client
	width         atomic.Int64 // of the first vectors received; all later ones must match
	batchSize     atomic.Int64 // shrinks to what the server takes
	pausedUntil   atomic.Int64 // in Unix milliseconds, from Retry-After
}

func openRemote(options Options) (Embedder, error) {
	endpoint, err := url.Parse(strings.TrimSpace(options.URL))
	if err != nil || endpoint.Host == "" || (endpoint.Scheme != "http" && endpoint.Scheme != "https") {
		// The value is left out because it may hold a password.
		return nil, errors.New("--embedding-url must be an http or https address, such as http://localhost:11434/v1")
	}
	switch path := strings.TrimRight(endpoint.Path, "/"); {
	case path == "":
		endpoint.Path = "/v1/embeddings"
	case strings.HasSuffix(path, "/embeddings"):
		endpoint.Path = path
	default:
		endpoint.Path = path + "/embeddings"
	}
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		MaxIdleConnsPerHost: 32,
		IdleConnTimeout:     time.Minute,
	}
	client := &http.Client{Transport: transport, Timeout: requestTimeout}
	r := &remote{endpoint: endpoint, model: options.Model, apiKey: strings.TrimSpace(options.APIKey), client: client}
	r.batchSize.Store(maxBatchSize)
	return r, nil
}

// ID includes the address, because a server with one model ignores the name.
func (r *remote) ID() string { return r.model + "@" + r.address() }

// address leaves out the parts of the URL that may hold a secret.
func (r *remote) address() string { return r.endpoint.Host + r.endpoint.Path }

func (r *remote) Close() error {
	r.client.CloseIdleConnections()
	return nil
}

func (r *remote) EmbedQueries(ctx context.Context, texts []string) ([][]float32, error) {
	return r.Embed(ctx, texts)
}

func (r *remote) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	// Servers refuse blank input, so it is not sent.
	inputs := make([]string, len(texts))
	for i, text := range texts {
		inputs[i] = cut(text, maxTextBytes)
	}
	sent := slices.DeleteFunc(slices.Clone(inputs), func(input string) bool { return input == "" })
	if len(sent) == 0 && len(texts) > 0 && r.width.Load() == 0 {
		sent = []string{probeText} // only the server knows how long a zero vector is
	}
	var received [][]float32
	for len(received) < len(sent) {
		rest := sent[len(received):]
		vectors, _, err := r.embedToFit(ctx, rest[:min(len(rest), int(r.batchSize.Load()))])
		if err != nil {
			return nil, fmt.Errorf("embedding server %s: %w", r.address(), err)
		}
		received = append(received, vectors...)
	}
	vectors := make([][]float32, len(texts))
	for i, input := range inputs {
		if input == "" {
			vectors[i] = make([]float32, r.width.Load())
		} else {
			vectors[i], received = received[0], received[1:]
		}
	}
	return vectors, nil
}

func (r *remote) embedBatch(ctx context.Context, texts []string) ([][]float32, error) {
	reply, err := r.post(ctx, texts)
	if err != nil {
		return nil, err
	}
	vectors, err := parseReply(reply, len(texts))
	if err != nil {
		return nil, err
	}
	width := int64(len(vectors[0]))
	if !r.width.CompareAndSwap(0, width) && r.width.Load() != width {
		return nil, fmt.Errorf("vectors changed from %d numbers to %d; if its model changed, restart with a new --embedding-model",
			r.width.Load(), width)
	}
	return vectors, nil
}

func (r *remote) post(ctx context.Context, texts []string) ([]byte, error) {
	body, err := json.Marshal(struct {
		Model string   `json:"model,omitempty"`
		Input []string `json:"input"`
	}{r.model, texts})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if r.apiKey != "" {
		request.Header.Set("Authorization", "Bearer "+r.apiKey)
	}
	response, err := r.client.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // the wrapper repeats the URL, with its query
	}
	defer response.Body.Close()
	limit := len(texts) * maxReplyPerText
	reply, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	switch status, pause := response.StatusCode, pauseOf(response); {
	case pause > 0:
		r.pausedUntil.Store(time.Now().Add(pause).UnixMilli())
		return nil, errRateLimited
	case refusesInput(status, reply):
		return nil, fmt.Errorf("%w with %d: %.300q", errRefused, status, reply)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		// Such replies often quote the key.
		return nil, fmt.Errorf("it answered %d; check SKILLSHUB_EMBEDDING_API_KEY", status)
	case status != http.StatusOK:
		return nil, fmt.Errorf("it answered %d: %.300q", status, reply)
	case len(reply) > limit:
		return nil, fmt.Errorf("its reply is over the limit of %d bytes", limit)
	}
	return reply, err
}

// parseReply returns count unit vectors of one width, in the order of the request.
func parseReply(body []byte, count int) ([][]float32, error) {
	var reply struct {
		Data []struct {
			Index *int
			// Pointers tell null, which is how many servers write NaN, from 0.
			Embedding []*float32
		}
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, fmt.Errorf("its reply is not a list of embeddings: %w", err)
	}
	if len(reply.Data) != count {
		return nil, fmt.Errorf("it sent %d vectors for %d texts", len(reply.Data), count)
	}
	vectors := make([][]float32, count)
	for index, item := range reply.Data {
		if item.Index != nil {
			index = *item.Index
		}
		if index < 0 || index >= count || vectors[index] != nil {
			return nil, fmt.Errorf("index %d is repeated or out of range for %d texts", index, count)
		}
		if width := len(reply.Data[0].Embedding); len(item.Embedding) != width {
			return nil, fmt.Errorf("it sent vectors of both %d and %d numbers", width, len(item.Embedding))
		}
		vectors[index] = make([]float32, len(item.Embedding))
		for i, number := range item.Embedding {
			if number == nil {
				return nil, fmt.Errorf("vector %d holds null", index)
			}
			vectors[index][i] = *number
		}
		if err := normalize(vectors[index]); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}
