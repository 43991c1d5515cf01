package jsonyaml_test

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/format/jsonyaml"
)

func TestValuesKeepTheirOrderAndSpelling(t *testing.T) {
	v := jsonyaml.ValueOf([]byte(` {"z": 1.50, "a/b": [null, {"\u0063.d": "x\n"}], "7": 9007199254740993} `))
	var keys []string
	for key := range v.Members() {
		keys = append(keys, key)
	}
	assert.Equal(t, []string{"z", "a/b", "7"}, keys)
	assert.Equal(t, "1.50", v.Get("z").Text())
	assert.Equal(t, "1.5", v.Get("z").NormalText())
	assert.Equal(t, "9007199254740993", v.Get("7").NormalText())
	assert.Equal(t, "x\n", v.At("/a~1b/1/c.d").Str())
	assert.True(t, v.Get("a/b", "0").Exists())
	assert.False(t, v.Get("a/b", "2").Exists())
	assert.False(t, v.Get("z", "0").Exists())
	assert.Equal(t, []jsonyaml.Value{"1.50"}, v.Get("z").Items())

	assert.Equal(t, []any{"null", map[string]any{"c.d": "x\n"}}, v.Get("a/b").Tree(func(scalar jsonyaml.Value) any { return scalar.Text() }))

	assert.EqualValues(t, `{"z": true, "7": 9007199254740993,"\"":1e3}`, v.Without("a/b").With("z", "true").With(`"`, "1e3"))
}

func TestReadingStopsAtASyntaxError(t *testing.T) {
	for _, broken := range []jsonyaml.Value{`{"a":1`, `{"a":1,`, `{"a":1,"b"`, `{"a":1,"b":}`, `{"a":1,2:3}`, `{"a":1,"b":[}`, `{"a":1]`} {
		assert.Equal(t, map[string]jsonyaml.Value{"a": "1"}, maps.Collect(broken.Members()), broken)
		assert.Contains(t, broken.Tree(func(scalar jsonyaml.Value) any { return scalar }), "a", broken)
	}
}

func TestAnObjectIsEditedLikeAMap(t *testing.T) {
	keys := rapid.SampledFrom([]string{"", "a", "0", "a.b", `"`, "<é>", "}", ","})
	values := rapid.SampledFrom([]json.RawMessage{[]byte("null"), []byte("1.10"), []byte(`"},"`), []byte("{}"), []byte("[]")})
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOf(keys, values).Draw(t, "object")
		text, err := json.MarshalIndent(want, "", " ")
		require.NoError(t, err)
		v := jsonyaml.ValueOf(text)
		for range 6 {
			if key := keys.Draw(t, "key"); rapid.Bool().Draw(t, "set") {
				want[key] = values.Draw(t, "value")
				v = v.With(key, jsonyaml.Value(want[key]))
				require.EqualValues(t, want[key], v.Get(key))
			} else {
				delete(want, key)
				v = v.Without(key)
			}
			var got map[string]json.RawMessage
			require.NoError(t, json.Unmarshal([]byte(v), &got), v)
			require.Equal(t, want, got)
		}
	})
}
