package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"
)

// referenceVerb is how the benchmark runs itself as a reference server.
const referenceVerb = "serve-reference"

type referenceCommand struct {
	Engine     string   `arg:"" enum:"floor,bleve,bleve-flat,postgres,endpoint,proxy"`
	Listen     string   `required:""`
	ReplyBytes int      `help:"The size of the floor's reply."`
	Upstream   *url.URL `help:"Where the proxy sends its requests."`
	Set        string   `help:"The folder of the set to index."`
	Skills     int      `help:"How many skills of the set and its copies to index."`
	Store      string   `help:"Where the index is kept between starts: a folder or a database URL."`
}

// engine is a search library behind the hub's API.
type engine interface {
	search(ctx context.Context, text string, limit int) ([]hit, error)
	io.Closer
}

func (l *lab) startReference(ctx context.Context, engine string, flags ...string) (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return l.launch(ctx, engine, nil, append([]string{self, referenceVerb, engine}, flags...)...)
}

func (c *referenceCommand) serve(ctx context.Context) error {
	switch c.Engine {
	case "floor":
		return c.listen(ctx, discoverPath, fixedReply(c.ReplyBytes))
	case "endpoint":
		return c.listen(ctx, "/", upstream())
	case "proxy":
		return c.listen(ctx, "/", reverseProxy(c.Upstream))
	}
	open := map[string]func(context.Context, string, func() ([]document, error)) (engine, error){
		"bleve": weightedFields.open, "bleve-flat": oneField.open, "postgres": openPostgres,
	}[c.Engine]
	index, err := open(ctx, c.Store, c.documents)
	if err != nil {
		return err
	}
	defer index.Close()
	return c.listen(ctx, discoverPath, searchWith(index))
}

// documents is called only when there is no index yet.
func (c *referenceCommand) documents() ([]document, error) {
	set, err := readDataset(c.Set)
	if err != nil {
		return nil, err
	}
	return collect(set.span(0, c.Skills), newDocument), nil
}

func (c *referenceCommand) listen(ctx context.Context, path string, handler http.Handler) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /readyz", func(http.ResponseWriter, *http.Request) {})
	mux.Handle(path, handler)
	server := &http.Server{Addr: c.Listen, Handler: mux, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// fixedReply is the floor: what HTTP alone costs.
func fixedReply(size int) http.HandlerFunc {
	body := bytes.Repeat([]byte{' '}, size)
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		sendJSON(w, body)
	}
}

func searchWith(index engine) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request searchRequest
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		var body []byte
		hits, err := index.search(r.Context(), request.Query, request.Limit)
		if err == nil {
			body, err = json.Marshal(searchReply{lexical, hits})
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		sendJSON(w, body)
	}
}

func sendJSON(w http.ResponseWriter, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // the client reports a broken connection
}
