package console

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// commandLine is for pasting into a POSIX shell.
type commandLine struct{ Label, Text string }

// offeredLines returns the lines that this hub would serve, and what their reader needs to know.
func (c *console) offeredLines(v *visit, head skillHead) (lines []commandLine, notes []string, err error) {
	exact, err := skill.ParseRange(head.Shown.Version)
	if err != nil {
		return nil, nil, err
	}
	entry, release, refused := c.Catalog.Select(v.Caller, head.ID, exact)
	if refused != nil || head.Shown.Hold == api.HoldHeld {
		return nil, nil, nil //nolint:nilerr // the version is not on offer, and the page says why
	}
	lines = commandLines(head, v.Caller.HubURL)
	if c.RequireAuth || !entry.VisibleTo(access.Caller{}) {
		notes = append(notes, "This skill is not public, so each line needs a token that may see it in SKILLSHUB_TOKEN.")
	}
	if !head.Callable() {
		return lines, notes, nil
	}
	if _, unavailable := c.Gateway.Transports.For(entry.Kind); unavailable != nil {
		lines = slices.DeleteFunc(lines, func(line commandLine) bool { return line.Label != "Install" })
		return lines, append(notes, unavailable.Problem(head.ID).Error()), nil
	}
	notes = append(notes, "A call needs a token with the scope invoke in SKILLSHUB_TOKEN.")
	compiled, err := c.Catalog.Compiled(v.Context(), entry, release)
	if err != nil {
		return nil, nil, err
	}
	params := sampleParams(head.Spec, 0)
	if faults := compiled.Input.Validate(params, ""); len(faults) > 0 {
		notes = append(notes, "The skill gives no example that fits, so correct the params first: "+faults[0].Pointer+" "+faults[0].Message)
	} else if len(head.Spec.Examples) == 0 && string(params) != "{}" {
		notes = append(notes, "The params are samples that fit the schema, and the call is real.")
	}
	return lines, notes, nil
}

func commandLines(head skillHead, hubURL string) (lines []commandLine) {
	reference, invokeURL := head.ID.String(), hubURL+"/v1/skills/"+head.ID.String()+"/invoke"
	// During a canary, a call that names no version may get another.
	if version := head.Shown.Version; head.Pinned() != "" || head.Skill.Rollout != nil {
		reference, invokeURL = reference+"@"+version, invokeURL+"?version="+strings.ReplaceAll(version, "+", "%2B")
	}
	target := shellWord(reference) + " \\\n  --url " + shellWord(hubURL)
	if head.Skill.Kind.Packaged() {
		lines = append(lines, commandLine{"Install", "skillshub install " + target})
	}
	if head.Callable() {
		params := visibleJSON(string(sampleParams(head.Spec, 0)))
		const curlOptions = " \\\n  -H \"Authorization: Bearer $SKILLSHUB_TOKEN\" \\\n  --json "
		lines = append(lines,
			commandLine{"Call", "skillshub invoke " + target + " \\\n  --params " + shellWord(params)},
			commandLine{"Call with curl", "curl " + shellWord(invokeURL) + curlOptions + shellWord(`{"params":`+params+`}`)})
	}
	return lines
}

var plainShellWord = regexp.MustCompile(`^[\w@%+:,./-]+$`)

func shellWord(text string) string {
	if plainShellWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// visibleJSON escapes the characters of compact JSON that are invisible, or that a terminal would interpret.
func visibleJSON(compact string) string { return escapeJSON(compact, unicode.IsPrint) }
