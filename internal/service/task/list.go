package task

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/format/jsonyaml"
)

// endOfTime comes after every task.
var endOfTime = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

// List pages through the tasks that the caller started, newest first.
func (s *Service) List(ctx context.Context, caller access.Caller, request page.Request) (none api.Page[api.Task], err error) {
	if err := caller.Require(api.ScopeRead); err != nil {
		return none, err
	}
	if caller.Delegation != nil {
		return none, api.Problemf(api.CodeForbidden, "a delegate token cannot list its caller's tasks: get each by its id")
	}
	window, err := request.Open("tasks")
	if err != nil {
		return none, err
	}
	before := endOfTime
	digits, beforeID, _ := strings.Cut(window.After, "/")
	if window.After != "" {
		micros, err := strconv.ParseInt(digits, 10, 64)
		if before = time.UnixMicro(micros); err != nil || micros < 0 || before.After(endOfTime) {
			return none, page.BadCursor()
		}
	}
	rows, err := s.Store.TasksOf(ctx, caller.ID, before, beforeID, window.Limit+1)
	return page.Fill(window, func(yield func(string, api.Task) bool) {
		for _, row := range rows {
			status := api.Status(jsonyaml.ValueOf(row.Reply).Get("status").Str())
			listed := api.Task{TaskID: row.ID, Skill: row.Skill, Version: row.Version, Status: status, CreatedAt: row.CreatedAt.UTC()}
			if !yield(fmt.Sprint(row.CreatedAt.UnixMicro(), "/", row.ID), listed) {
				return
			}
		}
	}), err
}
