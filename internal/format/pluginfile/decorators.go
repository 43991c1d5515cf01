package pluginfile

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/format/manifest"
)

// functionTimeoutMS is longer than a blocking hook's default, since a decorator has no place for a timeout.
const functionTimeoutMS = 10_000

var (
	// pythonText matches each string and comment, which may hold text that looks like a decorator.
	pythonText = regexp.MustCompile(`(?s)"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*`)
	plainWord  = regexp.MustCompile(`^["']\w+["']$`)
	agentUsed  = regexp.MustCompile(`\b(?:from|import)\s+(?:hermes|skillshub)\b|@\s*agent\.hook\b`)
	// declaration matches a hook's decorator, with its arguments, or the head of a function or class, with its name.
	declaration = regexp.MustCompile(`(?m)^([ \t]*)(?:@[ \t]*[\w.]+\.hook\b[ \t]*(?:\(([^()]*)\))?|(?:async[ \t]+)?(def|class)[ \t]+([\pL\pN_]+))`)
	// hookUsed matches each use of an object's hook, with its @ if it has one, and the object's name.
	hookUsed = regexp.MustCompile(`(@[ \t]*)?(?:\w+\.)*(\w+)\.hook\b`)
	// agentRenamed matches another name for the agent.
	agentRenamed = regexp.MustCompile(`(?m)\bagent[ \t]+as[ \t]+(\w+)|(\w+)[ \t]*=[ \t]*(?:\w+\.)*agent[ \t\r]*$`)
	notInName    = regexp.MustCompile(`[^a-z0-9]+`)
)

// A decorator is one use of @agent.hook.
type decorator struct {
	line      int
	arguments string
	// function is empty unless it decorates a function at the top level.
	function string
	// redefined is true if a later definition takes the function's name.
	redefined bool
	// indirect is true for a use with no @, such as a call or an assignment.
	indirect bool
}

// decorators finds the uses of @agent.hook in a file. The hub runs no plugin's code, so it reads them from the source.
func (p *Plugin) decorators(name string) (found []decorator) {
	file := p.files.File(name)
	if path.Ext(name) != ".py" || len(file.Data) > manifest.MaxBytes {
		return nil
	}
	code := withoutText(bytes.TrimPrefix(file.Data, []byte("\uFEFF")))
	if !agentUsed.MatchString(code) {
		return nil
	}
	// The decorators from found[pending] on have not met their definition yet.
	pending, line, counted := 0, 1, 0
	for _, at := range declaration.FindAllStringSubmatchIndex(code, -1) {
		group := func(n int) string { return code[max(at[2*n], 0):max(at[2*n+1], 0)] }
		indent, arguments, keyword, defined := group(1), group(2), group(3), group(4)
		line, counted = line+strings.Count(code[counted:at[0]], "\n"), at[0]
		if keyword == "" {
			// One more than a plugin may have is enough to refuse it.
			if len(found) <= maxItems {
				found = append(found, decorator{line: line, arguments: arguments})
			}
			continue
		}
		for i := range found {
			switch {
			case indent != "":
			case i < pending:
				found[i].redefined = found[i].redefined || found[i].function == defined
			case keyword == "def":
				found[i].function = defined
			}
		}
		pending = len(found)
	}
	if line := indirectUse(code); line > 0 {
		found = append(found, decorator{line: line, indirect: true})
	}
	return found
}

// indirectUse returns the first line that uses agent.hook other than as a decorator, or 0.
func indirectUse(code string) int {
	isAgent := map[string]bool{"agent": true}
	for _, names := range agentRenamed.FindAllStringSubmatch(code, -1) {
		isAgent[names[1]+names[2]] = true
	}
	for _, at := range hookUsed.FindAllStringSubmatchIndex(code, -1) {
		if decorates, object := at[2] >= 0, code[at[4]:at[5]]; !decorates && isAgent[object] {
			return 1 + strings.Count(code[:at[0]], "\n")
		}
	}
	return 0
}

// withoutText drops comments, and empties every string but a single word. Line numbers stay the same.
func withoutText(source []byte) string {
	return pythonText.ReplaceAllStringFunc(string(source), func(text string) string {
		if plainWord.MatchString(text) {
			return text
		} else if text[0] == '#' {
			return ""
		}
		return `""` + strings.Repeat("\n", strings.Count(text, "\n"))
	})
}

// settings reads the event and the priority, which may be given by position or by name.
func (d decorator) settings() (event string, priority int, err error) {
	switch {
	case d.indirect:
		return "", 0, errors.New("the hub reads hooks without running the file, so it cannot follow " +
			"agent.hook through a name or a call: write @agent.hook(...) above the function")
	case d.function == "":
		return "", 0, errors.New("@agent.hook must decorate a function at the top level of its file")
	case d.redefined:
		return "", 0, fmt.Errorf("two functions are named %s: rename one", d.function)
	}
	given := map[string]string{"priority": "0"}
	for i, argument := range strings.Split(strings.TrimSuffix(strings.Join(strings.Fields(d.arguments), ""), ","), ",") {
		name, value, named := strings.Cut(argument, "=")
		if !named {
			name, value = []string{"event", "priority", ""}[min(i, 2)], argument
		}
		given[name] = value
	}
	number, err := strconv.ParseInt(given["priority"], 0, 32)
	if err != nil || len(given) != 2 || !plainWord.MatchString(given["event"]) {
		return "", 0, fmt.Errorf(`the hub reads @agent.hook without running it, so give only an event in quotes and a whole number: `+
			`@agent.hook(%q, priority=30)`, api.EventBeforeCall)
	}
	return strings.Trim(given["event"], `"'`), int(number), nil
}

// addFunctions makes a hook of each decorator in a file.
func (p *Plugin) addFunctions(file string, decorators []decorator, taken map[string]bool) {
	uses := map[string]int{}
	for _, d := range decorators {
		uses[d.function]++
	}
	for _, d := range decorators {
		known := len(p.Faults)
		if event, priority, err := d.settings(); err != nil {
			p.refuse(Place{File: file}, "invalid_decorator", "%v", err)
		} else {
			name := stem(file) + " " + d.function
			if uses[d.function] > 1 {
				name += " " + event
			}
			action := api.Action{Type: api.ActionScript, Entry: file, Function: d.function, Blocking: hookrule.CanBlock(event)}
			if action.Blocking {
				action.TimeoutMS = functionTimeoutMS
			}
			p.addHook(Hook{Place{File: file}, api.Hook{Name: hookName(name), Event: event, Priority: priority, Action: action}}, taken)
		}
		for i := known; i < len(p.Faults); i++ {
			p.Faults[i].Line = d.line
		}
	}
}

// hookName spells words as a name. If they are too long, or not ASCII, a checksum keeps it apart from the others.
func hookName(words string) string {
	const longest = 55
	name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(words), "_"), "_")
	if len(name) > longest || utf8.RuneCountInString(words) < len(words) {
		return fmt.Sprintf("%.*s_%08x", longest, name, crc32.ChecksumIEEE([]byte(words)))
	}
	return name
}
