package hookrule

import (
	"encoding/json"
	"strconv"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"skillshub/internal/format/jsonyaml"
)

// decode returns JSON as maps and slices, with each number as it was written.
func decode(raw json.RawMessage) any {
	return jsonyaml.ValueOf(raw).Tree(func(value jsonyaml.Value) any {
		switch {
		case value.IsNull():
			return nil
		case value.IsNumber():
			return json.Number(value)
		case value.IsString():
			return value.Str()
		}
		return value == "true"
	})
}

// adapter shows decoded JSON to CEL. A whole number of 64 bits is an int, and any other number is a double.
type adapter struct {
	// keepText makes each double a writtenNumber.
	keepText bool
}

func (a adapter) NativeToValue(value any) ref.Val {
	switch value := value.(type) {
	case map[string]any:
		return types.NewStringInterfaceMap(a, value)
	case []any:
		return types.NewDynamicList(a, value)
	case json.Number:
		if whole, err := strconv.ParseInt(string(value), 10, 64); err == nil {
			return types.Int(whole)
		}
		rounded := types.Double(jsonyaml.Value(value).Float())
		if a.keepText {
			return writtenNumber{rounded, value}
		}
		return rounded
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// writtenNumber is a double that remembers its text, so that an expression that only moves it changes no digit.
type writtenNumber struct {
	types.Double
	text json.Number
}

func (n writtenNumber) ConvertToType(to ref.Type) ref.Val {
	if to == types.StringType {
		return types.String(n.text)
	}
	return n.Double.ConvertToType(to)
}

// withWrittenNumbers is an event whose doubles are writtenNumbers.
type withWrittenNumbers struct{ *Event }

func (e withWrittenNumbers) ResolveName(name string) (any, bool) {
	return e.resolve(name, adapter{keepText: true})
}

// plainOperands makes CEL's operators, which know only its own doubles, work on writtenNumbers: a < b becomes
// a < @number(b). On the left of an operator, a writtenNumber needs no help.
func plainOperands() (options []cel.EnvOption) {
	convert := func(name string, with func(ref.Val) ref.Val, binaries ...string) {
		same := cel.TypeParamType("T")
		options = append(options, cel.Function(name, cel.Overload(name, []*cel.Type{same}, same, cel.UnaryBinding(with))))
		for _, operator := range binaries {
			expand := func(build cel.MacroExprFactory, _ ast.Expr, operands []ast.Expr) (ast.Expr, *common.Error) {
				return build.NewCall(operator, operands[0], build.NewCall(name, operands[1])), nil
			}
			options = append(options, cel.Macros(cel.GlobalMacro(operator, 2, expand)))
		}
	}
	convert("@number", plainNumber, operators.Add, operators.Subtract, operators.Multiply, operators.Divide,
		operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals)
	convert("@value", plainValue, operators.Equals, operators.NotEquals, operators.In)
	return options
}

func plainNumber(value ref.Val) ref.Val {
	if written, ok := value.(writtenNumber); ok {
		return written.Double
	}
	return value
}

// plainValue is plainNumber for the numbers inside a list or a map too.
func plainValue(value ref.Val) ref.Val {
	switch inner := value.Value().(type) {
	case map[string]any, []any:
		return adapter{}.NativeToValue(inner)
	case []ref.Val:
		items := make([]ref.Val, len(inner))
		for i, item := range inner {
			items[i] = plainValue(item)
		}
		return types.NewRefValList(adapter{}, items)
	}
	return plainNumber(value)
}
