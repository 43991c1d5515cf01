package cli

import (
	"context"
	"time"
)

type tasksCommand struct {
	Limit int `env:"-" short:"n" default:"20" help:"How many of the newest to show."`
	hubFlags
}

func (c *tasksCommand) Validate() error { return checkLimit(c.Limit) }

func (c *tasksCommand) Run(ctx context.Context, out *Output) error {
	tasks, err := collectUpTo(c.connect(out).Tasks(ctx), c.Limit)
	return out.finish(tasks, err, func() {
		rows := [][]string{{"ID", "SKILL", "STATUS", "STARTED (UTC)"}}
		for _, task := range tasks {
			rows = append(rows, []string{task.TaskID, task.Skill + "@" + task.Version, string(task.Status), task.CreatedAt.UTC().Format(time.DateTime)})
		}
		out.tableOr(rows, "This token has started no task.")
	})
}
