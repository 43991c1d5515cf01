// Package exactjson decodes JSON without changing any number's digits.
package exactjson

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
)

// Unmarshal is json.Unmarshal, except that a number in an interface is a json.Number if a float64 would change it.
func Unmarshal(data []byte, into any) error {
	if !json.Valid(data) {
		return json.Unmarshal(data, into) // a Decoder would allow more text after the value
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(into)
	useFloats(reflect.ValueOf(into))
	return err
}

// useFloats replaces each json.Number in an interface with a float64, if that has the same digits.
func useFloats(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		if number, ok := v.Interface().(json.Number); !ok {
			useFloats(v.Elem())
		} else if float, exact := toFloat(number); exact && v.CanSet() {
			v.Set(reflect.ValueOf(float))
		}
	case reflect.Pointer:
		useFloats(v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() || field.Anonymous && field.Type.Kind() == reflect.Struct {
				useFloats(value)
			}
		}
	case reflect.Slice, reflect.Array:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return
		}
		for i := range v.Len() {
			useFloats(v.Index(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			// A map's values cannot be changed in place.
			settable := reflect.New(value.Type()).Elem()
			settable.Set(value)
			useFloats(settable)
			v.SetMapIndex(key, settable)
		}
	default:
	}
}

func toFloat(number json.Number) (float float64, exact bool) {
	float, err := number.Float64()
	digits := significantDigits(string(number))
	same := func(precision int) bool {
		return digits == significantDigits(strconv.FormatFloat(float, 'e', precision, 64))
	}
	// Many programs print a float with 17 digits, so that 0.1 arrives as 0.10000000000000001.
	return float, err == nil && (same(-1) || strings.Contains(string(number), ".") && same(16))
}

func significantDigits(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}
