package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"time"
)

const (
	importSeconds   = 30
	importMegabytes = 300
)

type importCommand struct {
	Document string `required:"" type:"existingfile" placeholder:"FILE" help:"The OpenAPI document. The targets are for GitHub's."`
}

func (c *importCommand) measure(ctx context.Context, lab *lab) (report, error) {
	document, err := os.ReadFile(c.Document)
	if err != nil {
		return nil, err
	}
	hub, err := lab.startHub(ctx, "")
	if err != nil {
		return nil, err
	}
	before, err := hub.resident()
	if err != nil {
		return nil, err
	}
	// base_url keeps the hub from the servers that the document names.
	first, err := hub.putSource(ctx, "api", map[string]any{"type": "openapi", "document": string(document), "base_url": lab.endpoint.URL})
	if err != nil {
		return nil, err
	}
	peak, err := hub.peakResident()
	if err != nil {
		return nil, err
	}
	second, err := hub.sync(ctx, call{method: http.MethodPost, path: sourcePath("api") + "/sync"})
	if err != nil {
		return nil, err
	}
	rewritten := len(second.versioned())
	targets := table{
		{"Measure", "Figure", "Target", "Result"},
		{"Import", seconds(first.took) + " s", fmt.Sprint("≤ ", importSeconds, " s"), verdict(first.took <= importSeconds*time.Second)},
		atMostMegabytes("More memory, at the peak", peak-before, importMegabytes),
		{"Second sync", seconds(second.took) + " s", "", ""},
		{"Versions that it wrote", fmt.Sprint(rewritten), "0", verdict(rewritten == 0)},
	}
	notes := fmt.Sprintf("%d of %d operations imported, from %.1f MB.", len(first.versioned()), len(first.Changes), float64(len(document))/1e6)
	return report{targets.String(), notes}, nil
}

// syncReply says what a sync did with each tool.
type syncReply struct {
	Changes []struct{ Skill, Action string } `json:"changes"`

	took time.Duration
}

// versioned returns the skills that got a new version.
func (r syncReply) versioned() (skills []string) {
	for _, change := range r.Changes {
		if change.Action == "published" || change.Action == "held" {
			skills = append(skills, change.Skill)
		}
	}
	return skills
}

func sourcePath(name string) string { return "/v1/namespaces/" + namespace + "/sources/" + name }

func (h *hub) putSource(ctx context.Context, name string, settings map[string]any) (syncReply, error) {
	body, err := json.Marshal(settings)
	if err != nil {
		return syncReply{}, err
	}
	return h.sync(ctx, call{method: http.MethodPut, path: sourcePath(name), body: body})
}

func (h *hub) sync(ctx context.Context, request call) (reply syncReply, err error) {
	request.token, request.want = h.token, http.StatusOK
	began := time.Now()
	body, err := h.fetch(ctx, request)
	if reply.took = time.Since(began); err == nil {
		err = json.Unmarshal(body, &reply)
	}
	return reply, err
}

// importTool imports a source that has one tool, and returns the path that invokes it.
func (h *hub) importTool(ctx context.Context, name string, settings map[string]any) (string, error) {
	reply, err := h.putSource(ctx, name, settings)
	if err != nil {
		return "", err
	}
	skills := reply.versioned()
	if len(skills) != 1 {
		return "", fmt.Errorf("the source %s did not import one tool: %v", name, reply.Changes)
	}
	return "/v1/skills/" + skills[0] + "/invoke", nil
}
