package hookrule

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"

	"skillshub/api"
)

const (
	maxExpression = 4096
	// costLimit is a few tens of milliseconds of work, and lets a condition search a 4 MiB string.
	costLimit = 1_000_000
)

var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		ext.Strings(), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(maxExpression),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
	}
	for name, variable := range variables {
		options = append(options, cel.Variable(name, variable.kind))
	}
	return cel.NewEnv(options...)
})

var exactEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	return env.Extend(plainOperands()...)
})

// expression is a compiled CEL expression.
type expression struct {
	program cel.Program
	// partial can be run when only the skill is known. Only conditions have it.
	partial cel.Program
	// exact is program for writtenNumbers. Only values have it.
	exact       cel.Program
	readsResult bool
}

func (c *checker) compile(pointer, text string, condition bool) *expression {
	compiled, err := compile(text, condition)
	if err != nil {
		c.fault(pointer, "invalid_expression", "%v", err)
	}
	return compiled
}

func compile(text string, condition bool) (*expression, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		first, hint := issues.Errors()[0], "write it in CEL, such as has(params.amount) && params.amount > 100"
		if strings.Contains(first.Message, "undeclared reference") {
			hint = "the variables are " + strings.Join(slices.Sorted(maps.Keys(variables)), ", ")
		}
		return nil, fmt.Errorf("at column %d of %.100q: %.300s: %s", first.Location.Column()+1, text, first.Message, hint)
	}
	if kind := checked.OutputType(); condition && !kind.IsExactType(cel.BoolType) && !kind.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("%.100q gives a %s, and a condition must be true or false: compare it with something", text, kind)
	}
	compiled := &expression{}
	for _, reference := range checked.NativeRep().ReferenceMap() {
		compiled.readsResult = compiled.readsResult || reference.Name == "result"
	}
	if compiled.program, err = env.Program(checked, cel.EvalOptions(cel.OptOptimize), cel.CostLimit(costLimit)); err == nil && condition {
		compiled.partial, err = env.Program(checked, cel.EvalOptions(cel.OptPartialEval), cel.CostLimit(costLimit))
	} else if err == nil {
		compiled.exact, err = compileExact(text)
	}
	return compiled, err
}

func compileExact(text string) (cel.Program, error) {
	env, err := exactEnvironment()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(text)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	return env.Program(checked, cel.EvalOptions(cel.OptOptimize), cel.CostLimit(costLimit))
}

func (x *expression) holds(e *Event) (bool, error) {
	value, _, err := x.program.Eval(e)
	if err != nil {
		return false, err
	}
	holds, ok := value.(types.Bool)
	if !ok {
		return false, fmt.Errorf("the condition gave a %s, not true or false", value.Type().TypeName())
	}
	return bool(holds), nil
}

// mayHold reports whether any call to a skill could meet the condition.
func (x *expression) mayHold(subject *api.EventSkill) bool {
	var unknown []*cel.AttributePatternType
	for name := range variables {
		if !strings.HasPrefix(name, "skill.") {
			unknown = append(unknown, cel.AttributePattern(name))
		}
	}
	known, err := cel.PartialVars(&Event{Event: api.Event{Skill: subject}}, unknown...)
	if err != nil {
		return true
	}
	value, _, _ := x.partial.Eval(known)
	return value != types.False
}

func (x *expression) json(e *Event) (json.RawMessage, error) {
	value, _, err := x.exact.Eval(withWrittenNumbers{e})
	if err != nil {
		// Some of the library's functions take only its own doubles.
		value, _, err = x.program.Eval(e)
	}
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(native(value))
	return bytes.TrimSpace(encoded.Bytes()), err
}

// native converts a CEL value to Go. The library's own conversion turns a large integer into a string.
func native(value ref.Val) any {
	switch value := value.(type) {
	case types.Null:
		return nil
	case writtenNumber:
		return value.text
	case traits.Mapper:
		object := map[string]any{}
		for keys := value.Iterator(); keys.HasNext() == types.True; {
			key := keys.Next()
			object[fmt.Sprint(key.Value())] = native(value.Get(key))
		}
		return object
	case traits.Lister:
		list := []any{}
		for items := value.Iterator(); items.HasNext() == types.True; {
			list = append(list, native(items.Next()))
		}
		return list
	}
	return value.Value()
}
