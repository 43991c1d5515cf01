package jsonyaml

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
)

// Decode reads strict JSON into a request struct. It returns one INVALID_REQUEST
// that lists every unknown field and every value of the wrong type.
func Decode(data []byte, into any) error {
	compact, err := JSON(data)
	if err != nil {
		return err
	}
	wrong, unknown := Bind(compact, into)
	return api.Refuse(api.CodeInvalidRequest, append(wrong, unknown...)...)
}

// Bind fills into from JSON that this package has checked, and continues after a value
// of the wrong type. Names are case-sensitive, a null field counts as absent, and
// a number that is decoded into an interface becomes a json.Number.
func Bind(compact []byte, into any) (wrong, unknown []api.Fault) {
	b := binder{decoder: jsontext.NewDecoder(bytes.NewBuffer(compact), jsontext.AllowDuplicateNames(true))}
	if err := b.value(reflect.ValueOf(into).Elem()); err != nil {
		b.wrong = append(b.wrong, syntaxFault(compact, err))
	}
	return b.wrong, b.unknown
}

type binder struct {
	decoder        *jsontext.Decoder
	wrong, unknown []api.Fault
}

func (b *binder) value(target reflect.Value) error {
	kind := b.decoder.PeekKind()
	if target.Kind() == reflect.Pointer && kind != 'n' {
		if target.IsNil() {
			target.Set(reflect.New(target.Type().Elem()))
		}
		return b.value(target.Elem())
	}
	switch target.Addr().Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
	default:
		if kind == '{' && target.Kind() == reflect.Struct {
			return b.object(target)
		}
		if kind == '[' && target.Kind() == reflect.Slice {
			return b.array(target)
		}
	}
	return b.leaf(target)
}

func (b *binder) object(target reflect.Value) error {
	fields := fieldsOf(target.Type())
	return b.each('}', func() error {
		token, err := b.decoder.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		index, known := fields.index[name]
		if !known && len(b.unknown) < maxFaults {
			b.unknown = append(b.unknown, api.Faultf(pointerOf(b.decoder), "unknown_field",
				"the field %.70q is not known: %s", name, suggestField(name, fields.names)))
		}
		if !known || b.decoder.PeekKind() == 'n' {
			return b.decoder.SkipValue()
		}
		return b.value(target.FieldByIndex(index))
	})
}

func (b *binder) array(target reflect.Value) error {
	target.Set(reflect.MakeSlice(target.Type(), 0, 0))
	return b.each(']', func() error {
		if len(b.wrong) == maxFaults {
			return b.decoder.SkipValue()
		}
		last := target.Len()
		target.Grow(1)
		target.SetLen(last + 1)
		return b.value(target.Index(last))
	})
}

// each reads a pair of brackets, and calls read for every item between them.
func (b *binder) each(closing jsontext.Kind, read func() error) error {
	_, err := b.decoder.ReadToken()
	for err == nil && b.decoder.PeekKind() != closing {
		err = read()
	}
	if err == nil {
		_, err = b.decoder.ReadToken()
	}
	return err
}

func (b *binder) leaf(target reflect.Value) error {
	raw, err := b.decoder.ReadValue()
	if err != nil {
		return err
	}
	into := target.Addr().Interface()
	if text, ok := into.(*string); ok && raw.Kind() == '"' {
		// The commonest case, which encoding/json would scan twice more.
		unquoted, err := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
		*text = string(unquoted)
		return err
	}
	if whole, ok := into.(*int); ok {
		// Exact arithmetic, which 1e2 and 10.0 need, would cost a search 3% for its limit.
		if plain, err := strconv.Atoi(string(raw)); err == nil {
			*whole = plain
			return nil
		}
	}
	if kept, ok := into.(*json.RawMessage); ok {
		*kept = bytes.Clone(raw)
		return nil
	}
	switch {
	case target.CanInt() || target.CanUint():
		err = json.Unmarshal([]byte(Value(raw).Integer()), into)
	case target.Kind() == reflect.Map || target.Kind() == reflect.Interface:
		exact := json.NewDecoder(bytes.NewReader(raw))
		exact.UseNumber()
		err = exact.Decode(into)
	default:
		err = json.Unmarshal(raw, into)
	}
	misplacedNull := raw.Kind() == 'n' && (target.Kind() == reflect.Struct || target.Kind() == reflect.String)
	if err == nil && !misplacedNull || len(b.wrong) == maxFaults {
		return nil
	}
	message := fmt.Sprintf("%.70s is not valid here: write %s", []byte(raw), describeType(target.Type()))
	_, mismatch := errors.AsType[*json.UnmarshalTypeError](err)
	if err != nil && !mismatch && target.Type() != timeType {
		message = fmt.Sprintf("%.300s", err)
	}
	b.wrong = append(b.wrong, api.Fault{Pointer: pointerOf(b.decoder), Code: "wrong_type", Message: message})
	return nil
}

var timeType = reflect.TypeFor[time.Time]()

func describeType(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == timeType:
		return `a time in RFC 3339 form, such as "2026-01-31T09:00:00Z"`
	case kind == reflect.String:
		return "text in double quotes"
	case kind == reflect.Bool:
		return "true or false, without quotes"
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "a number of ordinary size, without quotes"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "a whole number of ordinary size, without quotes"
	case kind == reflect.Slice:
		return "a list, each item " + describeType(t.Elem())
	}
	return "an object"
}

func suggestField(name string, known []string) string {
	if nearest := Nearest(name, known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "remove it, or use one of " + strings.Join(known, ", ")
}

type fieldSet struct {
	names []string
	index map[string][]int
}

var fieldSets sync.Map // reflect.Type to *fieldSet

func fieldsOf(t reflect.Type) *fieldSet {
	cached, _ := fieldSets.Load(t)
	if fields, ok := cached.(*fieldSet); ok {
		return fields
	}
	fields := &fieldSet{index: map[string][]int{}}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() && name != "" && name != "-" {
			fields.names = append(fields.names, name)
			fields.index[name] = field.Index
		}
	}
	fieldSets.Store(t, fields)
	return fields
}
