package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/cli/locate"
	"skillshub/internal/format/bundle"
	"skillshub/internal/runner"
)

// Trial is the part of "skillshub run" that reads a script, runs it and prints its envelope.
type Trial struct {
	Dir    string `arg:"" help:"The script's folder, or its archive."`
	Params string `env:"-" short:"p" default:"{}" placeholder:"JSON" help:"A JSON object, @FILE, or @- for stdin."`
	Trust  string `env:"-" enum:"sandboxed,writable,subprocess" default:"sandboxed" help:"sandboxed; writable, which opens every --writable folder; or subprocess."`
	formatFlags
}

// Try runs the script once. The command fails unless the script answers "ok".
func (t *Trial) Try(ctx context.Context, out *Output, scripts *runner.Runner, writable map[string]string) error {
	if (t.Trust == api.TrustWritable) != (len(writable) > 0) && t.Trust != api.TrustSubprocess {
		out.note("No folder is writable: that takes both --trust writable and --writable NAME=PATH.")
	}
	params, err := readParams(ctx, t.Params)
	if err != nil {
		return err
	}
	local, err := t.openScript(ctx)
	if err != nil {
		return err
	}
	m, err := local.Manifest(cmp.Or(local.Version, firstVersion))
	if err != nil {
		return err
	}
	outcome, err := scripts.Run(ctx, runner.Call{
		ScriptCall: api.ScriptCall{
			Digest: bundle.Digest(local.document()), Manifest: m.JSON,
			Trust:   api.Trust{Level: t.Trust, Folders: slices.Sorted(maps.Keys(writable))},
			Request: api.InvokeRequest{RequestID: "run-" + rand.Text(), Params: params},
		},
		Files: func() (*bundle.Bundle, error) { return local.files, nil },
	})
	if ctx.Err() != nil {
		return errors.New("interrupted")
	} else if err != nil {
		return fmt.Errorf("the runner did not start the script: %w", err)
	}
	for line := range strings.Lines(outcome.Stderr) {
		out.note("%s", strings.TrimRight(line, "\r\n"))
	}
	envelope := outcome.Envelope
	if envelope.Status == api.StatusOK {
		// Check the result against the output schema, as the gateway would.
		if err := api.Refuse(api.CodeBadOutput, m.CheckResult(envelope.Result)...); err != nil {
			return err
		}
	}
	out.printJSON(envelope)
	if envelope.Status != api.StatusOK {
		return errReported
	}
	return nil
}

func (t *Trial) openScript(ctx context.Context) (*localPackage, error) {
	var finder locate.Finder
	defer finder.Close()
	found := finder.Find(ctx, t.Dir)
	if len(found) != 1 {
		return nil, fmt.Errorf("%s holds %d skills: give the folder of one", t.Dir, len(found))
	}
	if found[0].Open != nil {
		local, err := new(validateCommand).openInAnyNamespace(found[0])
		if problem, ok := errors.AsType[*api.Problem](err); ok {
			return nil, problem
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Dir, err)
		} else if local.Kind.Traits().Sandboxed {
			return local, nil
		}
	}
	return nil, fmt.Errorf("%s is not a script: give a folder with a skill.yaml that has an entry", t.Dir)
}
