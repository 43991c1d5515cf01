package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"
)

type rekeyCommand struct{ hubFlags }

func (c *rekeyCommand) Run(ctx context.Context, out *Output) error {
	hide := out.showActivity("re-encrypting")
	report, err := c.connect(out).Rekey(ctx)
	if hide(); err != nil {
		return err
	}
	out.result(report, func() {
		out.line("Re-encrypted: %d. Under the first key already: %d.", report.Reencrypted, report.Unchanged)
		for _, secret := range report.Unreadable {
			out.note("%s: no key decrypts the secret for %s: add its key to the hub's, or store it again",
				secret.Namespace, cmp.Or(secret.Origin, "signing calls"))
		}
	})
	if len(report.Unreadable) > 0 {
		return errReported
	}
	return nil
}

type pruneVectorsCommand struct {
	DryRun bool `env:"-" help:"Show what would be deleted, and delete nothing."`
	confirmFlags
	hubFlags
}

func (c *pruneVectorsCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	report, err := hub.PruneVectors(ctx, true)
	if err != nil {
		return err
	}
	var unused []string
	for _, model := range report.Models {
		if !model.InUse {
			unused = append(unused, model.Model)
		}
	}
	fate := "would be deleted"
	if !c.DryRun && len(unused) > 0 {
		if err := c.confirm(ctx, out, "delete the vectors of "+strings.Join(unused, " and ")); err != nil {
			return err
		}
		report, err = hub.PruneVectors(ctx, false)
		fate = "deleted"
	}
	return out.finish(report, err, func() {
		rows := [][]string{{"MODEL", "VECTORS", "SIZE", "OUTCOME"}}
		for _, model := range report.Models {
			outcome := fate
			if model.InUse {
				outcome = "kept: used in the last hour"
			}
			rows = append(rows, []string{model.Model, strconv.FormatInt(model.Vectors, 10), byteSize(model.Bytes).String(), outcome})
		}
		out.tableOr(rows, "No vectors are stored.")
	})
}
