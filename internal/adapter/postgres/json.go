package postgres

import (
	"bytes"
	"encoding/json"
)

// decodeExactly keeps every digit of the numbers in a context.
func decodeExactly(encoded []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// shallowContext is a call's context with its values left encoded, for what is only shown or stored again.
// Decoded, dense JSON takes some fifty times its size.
type shallowContext map[string]json.RawMessage

func (c shallowContext) values() map[string]any {
	if c == nil {
		return nil
	}
	values := make(map[string]any, len(c))
	for key, value := range c {
		values[key] = value
	}
	return values
}
