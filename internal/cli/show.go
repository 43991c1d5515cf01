package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"skillshub/api"
)

type showCommand struct {
	Skill skillReference `arg:"" help:"NAMESPACE/NAME or a tool name, with @VERSION if wanted."`
	hubFlags
}

func (c *showCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	if err := c.Skill.resolve(ctx, hub); err != nil {
		return err
	}
	if c.Skill.version != "" {
		version, err := hub.Version(ctx, c.Skill.namespace, c.Skill.name, c.Skill.version)
		return out.finish(version, err, func() { out.version(version) })
	}
	skill, err := hub.Skill(ctx, c.Skill.namespace, c.Skill.name)
	if err != nil {
		return err
	}
	shown := skillWithContents{Skill: skill}
	if skill.Kind.Packaged() && skill.Version != "" {
		version, err := hub.Version(ctx, skill.Namespace, skill.Name, skill.Version)
		if err != nil {
			return err
		}
		shown.Files, shown.Findings = version.Files, version.Findings
	}
	out.result(shown, func() {
		out.skill(skill)
		out.contents(shown.Files, shown.Findings)
	})
	return nil
}

// skillWithContents adds the files and findings of a package's current version.
type skillWithContents struct {
	*api.Skill
	Files    []api.File    `json:"files,omitzero"`
	Findings []api.Finding `json:"findings,omitzero"`
}

func (o *Output) contents(files []api.File, findings []api.Finding) {
	if len(files) > 0 {
		rows := [][]string{{"FILE", "BYTES", "RUNS"}}
		for _, file := range files {
			rows = append(rows, []string{file.Path, strconv.FormatInt(file.Size, 10), map[bool]string{true: "yes"}[file.Executable]})
		}
		o.line("")
		o.table(rows)
	}
	if len(findings) > 0 {
		rows := [][]string{{"FINDING", "SEVERITY", "PLACE", "MESSAGE"}}
		for _, finding := range findings {
			rows = append(rows, []string{finding.Rule, string(finding.Severity), placeOf(finding), finding.Message})
		}
		o.line("")
		o.table(rows)
	}
}

func (o *Output) skill(skill *api.Skill) {
	version, state := skill.Version, string(skill.State)
	if version == "" {
		version = "none: every version is yanked or held"
	}
	if skill.Pinned {
		state += ", pinned"
	}
	o.describeVersion(skill.Manifest, [][2]string{
		{"Skill", skill.Namespace + "/" + skill.Name},
		{"Version", version},
		{"Kind", string(skill.Kind)},
		{"Rollout", describeRollout(skill.Rollout)},
		{"State", state},
		{"Reason", skill.StateReason},
		{"Successor", skill.Successor},
		{"Retires", formatTime(skill.RetireAt)},
		{"Kept by", describeKeepers(skill.KeptBy)},
		{"Health", describeHealth(skill.Health)},
		{"Last used", formatTime(skill.Health.LastUsedAt)},
		{"Endpoint", skill.Endpoint},
		{"Digest", skill.Digest},
		{"Signature", describeSignature(skill.Signature)},
	})
}

func (o *Output) version(version *api.Version) {
	number := version.Version
	if version.Current {
		number += " (current)"
	}
	if version.Yanked {
		number += " (yanked)"
	}
	if version.Hold != "" {
		number += " (" + strings.ReplaceAll(version.Hold, "_", " ") + ")"
	}
	o.describeVersion(version.Manifest, [][2]string{
		{"Skill", version.Namespace + "/" + version.Name},
		{"Version", number},
		{"Kind", string(version.Kind)},
		{"Published", formatTime(&version.PublishedAt)},
		{"Endpoint", version.Endpoint},
		{"Digest", version.Digest},
		{"Signature", describeSignature(version.Signature)},
	})
	o.contents(version.Files, version.Findings)
}

// describeVersion prints the facts that the hub has about a version, and then what its manifest says.
func (o *Output) describeVersion(document json.RawMessage, facts [][2]string) {
	var manifest api.Manifest
	if len(document) > 0 {
		if err := json.Unmarshal(document, &manifest); err != nil {
			o.note("part of the manifest is not shown (--json has it all): %s", err)
		}
	}
	spec := manifest.Skill
	o.details(append(facts, [][2]string{
		{"Title", spec.Title},
		{"Description", spec.Description},
		{"Tags", commaList(spec.Tags)},
		{"Permissions", commaList(spec.Permissions)},
		{"Depends on", commaList(spec.Dependencies)},
	}...))
	o.parameters(spec.InputSchema)
}

func (o *Output) parameters(schema json.RawMessage) {
	var input struct {
		Required   []string       `json:"required"`
		Properties map[string]any `json:"properties"`
	}
	if json.Unmarshal(schema, &input) != nil || len(input.Properties) == 0 {
		return
	}
	rows := [][]string{{"PARAMETER", "TYPE", "REQUIRED", "DESCRIPTION"}}
	for _, name := range slices.Sorted(maps.Keys(input.Properties)) {
		property, _ := input.Properties[name].(map[string]any) // a schema may be a bare boolean
		description, _ := property["description"].(string)
		kind, required := "-", "no"
		if declared, ok := property["type"]; ok {
			kind = fmt.Sprint(declared)
		}
		if slices.Contains(input.Required, name) {
			required = "yes"
		}
		rows = append(rows, []string{name, kind, required, description})
	}
	o.line("")
	o.table(rows)
}

func describeSignature(signature *api.Signature) string {
	switch {
	case signature == nil:
		return ""
	case signature.Verified:
		return "verified, by " + signature.Fingerprint
	}
	return "not verified: the key " + signature.Fingerprint + " is revoked"
}

func describeHealth(health api.Health) string {
	if health.Calls == 0 {
		return "no calls in 30 days"
	}
	figures := []string{"calls in 30 days: " + strconv.FormatInt(health.Calls, 10)}
	if health.SuccessRate != nil {
		figures = append(figures, fmt.Sprintf("success %.1f%%", 100**health.SuccessRate))
	}
	if health.P50MS != nil && health.P95MS != nil {
		figures = append(figures, fmt.Sprintf("p50 %d ms, p95 %d ms", *health.P50MS, *health.P95MS))
	}
	return commaList(figures)
}

func describeKeepers(keepers []api.Keeper) string {
	described := make([]string, len(keepers))
	for i, keeper := range keepers {
		described[i] = keeper.String()
	}
	return strings.Join(described, ", ")
}
