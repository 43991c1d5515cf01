package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"skillshub/api"
)

func schedulePath(name string) string { return "/v1/schedules/" + url.PathEscape(name) }

// PutSchedule adds a schedule or replaces the one of its name. It will run with this client's token.
func (c *Client) PutSchedule(ctx context.Context, name string, schedule api.Schedule) (*api.Schedule, error) {
	return call[api.Schedule](ctx, c, http.MethodPut, schedulePath(name), schedule)
}

// CheckSchedule is a dry run of [Client.PutSchedule].
func (c *Client) CheckSchedule(ctx context.Context, name string, schedule api.Schedule) (*api.Schedule, error) {
	return call[api.Schedule](ctx, c, http.MethodPut, query{"dry_run": "true"}.on(schedulePath(name)), schedule)
}

// Schedule gets a schedule, with its next runs and the secret of its notifications.
func (c *Client) Schedule(ctx context.Context, name string) (*api.Schedule, error) {
	return call[api.Schedule](ctx, c, http.MethodGet, schedulePath(name), nil)
}

// Schedules lists the token's own schedules and those that it administers.
func (c *Client) Schedules(ctx context.Context) iter.Seq2[api.Schedule, error] {
	return list[api.Schedule](ctx, c, "/v1/schedules", nil)
}

// DeleteSchedule removes a schedule and its history.
func (c *Client) DeleteSchedule(ctx context.Context, name string) error {
	return c.remove(ctx, schedulePath(name))
}

// PauseSchedule stops a schedule's ticks, and skips those that it had queued.
func (c *Client) PauseSchedule(ctx context.Context, name string) (*api.Schedule, error) {
	return call[api.Schedule](ctx, c, http.MethodPut, schedulePath(name)+"/pause", nil)
}

// ResumeSchedule resumes a schedule from its next tick.
func (c *Client) ResumeSchedule(ctx context.Context, name string) (*api.Schedule, error) {
	return call[api.Schedule](ctx, c, http.MethodDelete, schedulePath(name)+"/pause", nil)
}

// RunNow queues a run, and does not wait for it.
func (c *Client) RunNow(ctx context.Context, name string) (*api.Run, error) {
	return call[api.Run](ctx, c, http.MethodPost, schedulePath(name)+"/runs", nil)
}

// Runs lists a schedule's runs, newest first.
func (c *Client) Runs(ctx context.Context, name string) iter.Seq2[api.Run, error] {
	return list[api.Run](ctx, c, schedulePath(name)+"/runs", nil)
}
