package manifest

import (
	"bytes"
	"fmt"
	"regexp"

	"skillshub/api"
	"skillshub/internal/domain/schema"
	"skillshub/internal/domain/skill"
)

const (
	maxSmokeExamples = 10
	// maxExamples is the manifest schema's limit. A longer list is refused anyway, so its params are not validated.
	maxExamples = 100
)

var (
	knownFormat    = regexp.MustCompile(`^1\.([2-9]|[1-9]\d{1,3})(\.\d{1,4})?$`)
	capabilityName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
)

// checker applies the rules that the manifest's schema cannot express, and those
// for which it has a better message. It leaves absent and empty fields to the schema.
type checker struct {
	*Manifest
	faults []api.Fault
}

// check also fills in Input, Output and Needs.
func (m *Manifest) check(schemaVersion string) []api.Fault {
	c := checker{Manifest: m}
	if schemaVersion != "" && !knownFormat.MatchString(schemaVersion) {
		c.add("/schema_version", "unsupported_schema_version", `this hub reads 1.2 and later 1.x, not %.40q: write "1.2"`, schemaVersion)
	}
	c.field("namespace", m.Namespace, skill.CheckNamespace)
	c.field("name", m.Name, skill.CheckName)
	c.field("version", m.Version, func(text string) error {
		_, err := skill.ParseVersion(text)
		return err
	})
	c.field("endpoint", m.Endpoint, CheckEndpoint)
	m.Input = c.compile(m.InputSchema, inputPointer)
	m.Output = c.compile(m.OutputSchema, outputPointer)
	c.intents()
	c.examples()
	c.permissions()
	c.dependencies()
	for i, name := range m.Capabilities {
		c.capability(itemPointer("capabilities", i), name)
	}
	c.fallback()
	return c.faults
}

func (c *checker) add(pointer, code, format string, args ...any) {
	if len(c.faults) < maxFaults {
		c.faults = append(c.faults, api.Faultf(pointer, code, format, args...))
	}
}

func itemPointer(list string, index int) string { return fmt.Sprintf("/skill/%s/%d", list, index) }

func isObject(raw []byte) bool { return bytes.HasPrefix(raw, []byte("{")) }

func (c *checker) field(name, value string, check func(string) error) {
	if value == "" {
		return
	}
	if err := check(value); err != nil {
		c.add("/skill/"+name, "invalid_"+name, "%v", err)
	}
}

func (c *checker) compile(raw []byte, pointer string) *schema.Schema {
	if !isObject(raw) {
		return nil
	}
	compiled, faults := schema.Compile(raw, pointer)
	c.faults = append(c.faults, faults...)
	return compiled
}

func (c *checker) intents() {
	for i, intent := range c.Intents {
		if (intent.Positive == "") == (intent.Negative == "") {
			c.add(itemPointer("intents", i), "invalid_intent",
				`an intent holds one request: write either {"positive": "..."} or {"negative": "..."}`)
		}
	}
}

func (c *checker) examples() {
	smokes := 0
	for i, example := range c.Examples {
		if c.Input != nil && isObject(example.Params) && len(c.Examples) <= maxExamples && len(c.faults) < maxFaults {
			c.faults = append(c.faults, c.Input.Validate(example.Params, itemPointer("examples", i)+"/params")...)
		}
		if !example.Smoke {
			continue
		}
		if smokes++; smokes > maxSmokeExamples {
			c.add(itemPointer("examples", i)+"/smoke", "too_many_smoke_examples",
				"this is smoke example %d, and a publish runs at most %d: remove its smoke mark", smokes, maxSmokeExamples)
		}
	}
}

func (c *checker) permissions() {
	for i, permission := range c.Permissions {
		if !wellFormedPermission(permission) {
			c.add(itemPointer("permissions", i), "invalid_permission", invalidPermission, permission)
		}
	}
}

func (c *checker) dependencies() {
	self := skill.ID{Namespace: c.Namespace, Name: c.Name}.Key()
	seen := map[string]bool{}
	for i, text := range c.Dependencies {
		pointer := itemPointer("dependencies", i)
		dependency, err := skill.ParseDependency(text)
		switch key := dependency.ID.Key(); {
		case err != nil:
			c.add(pointer, "invalid_dependency", "%v", err)
		case key == self:
			c.add(pointer, "self_dependency", "%s cannot depend on itself: remove this entry", dependency.ID)
		case seen[key]:
			c.add(pointer, "duplicate_dependency", "%s is listed twice: keep one entry, with one range", dependency.ID)
		default:
			seen[key] = true
			c.Needs = append(c.Needs, dependency)
		}
	}
}

func (c *checker) capability(pointer, name string) {
	if !capabilityName.MatchString(name) {
		c.add(pointer, "invalid_capability",
			`the capability %.70q is not valid: write lower-case ASCII letters, digits, _, - and inner dots, such as "deep_review"`, name)
	}
}

func (c *checker) fallback() {
	for i, step := range c.Fallback {
		pointer := itemPointer("fallback", i)
		switch step {
		case api.FallbackStep{}:
			c.add(pointer, "invalid_fallback", "this step names nothing to try: give it one of capability, skill and prompt")
		case api.FallbackStep{Capability: step.Capability}:
			c.capability(pointer+"/capability", step.Capability)
		case api.FallbackStep{Skill: step.Skill}:
			if _, err := skill.ParseDependency(step.Skill); err != nil {
				c.add(pointer+"/skill", "invalid_fallback", "%v", err)
			}
		case api.FallbackStep{Prompt: step.Prompt}:
			if i < len(c.Fallback)-1 {
				c.add(pointer, "invalid_fallback", "a prompt always answers, so no step after it would run: move it to the end")
			}
		default:
			c.add(pointer, "invalid_fallback", "a step has exactly one of capability, skill and prompt: make each a step of its own")
		}
	}
}
