package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"skillshub/api/client"
)

type auditCommand struct {
	Namespace string `env:"-" placeholder:"NS" help:"Only entries about this namespace."`
	Skill     string `env:"-" placeholder:"NAMESPACE/NAME" help:"Only entries about this skill."`
	Action    string `env:"-" help:"Only this action, such as publish, state_change or token_create."`
	Limit     int    `env:"-" short:"n" default:"20" help:"How many of the newest to show."`
	hubFlags
}

func (c *auditCommand) Validate() error { return checkLimit(c.Limit) }

func (c *auditCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	about, err := resolveToolName(ctx, hub, c.Skill)
	if err != nil {
		return err
	}
	entries, err := collectUpTo(hub.Audit(ctx, client.AuditFilter{Namespace: c.Namespace, Skill: about, Action: c.Action}), c.Limit)
	return out.finish(entries, err, func() {
		rows := [][]string{{"TIME (UTC)", "ACTOR", "ACTION", "SUBJECT", "DETAIL"}}
		for _, entry := range entries {
			subject := strings.TrimSuffix(cmp.Or(entry.Skill, entry.Namespace, "-")+"@"+entry.Version, "@")
			var detail []byte
			if len(entry.Detail) > 0 {
				detail, _ = json.Marshal(entry.Detail) // it came from JSON
			}
			if entry.Action == "state_change" {
				detail = fmt.Appendf(nil, "to %v %s", entry.Detail["to"], detail) // the new state would be cut off
			}
			rows = append(rows, []string{
				entry.At.UTC().Format(time.DateTime), cmp.Or(entry.ActorName, entry.Actor), entry.Action, subject,
				shorten(string(detail), descriptionColumns),
			})
		}
		out.tableOr(rows, "No entry matches. Without --action, the table shows how actions are named.")
	})
}
