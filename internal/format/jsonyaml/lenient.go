package jsonyaml

import (
	"bytes"
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
)

// lenientDepth only stops an alias that contains itself.
const lenientDepth = 1000

// Lenient is JSONOrYAML for a document that its user did not write, and cannot mend. As in most
// parsers, the last of a repeated key wins. The result may be deeper than MaxDepth, and may hold NUL.
func Lenient(data []byte) ([]byte, error) {
	text, err := Text(data)
	switch {
	case err != nil:
		return nil, err
	case !isJSON(text):
		return fromYAML(text, converter{maxDepth: lenientDepth, lenient: true})
	case len(bytes.TrimSpace(text)) == 0:
		return nil, emptyDocument()
	}
	if compact, err := jsontext.AppendFormat(nil, text); err == nil {
		return compact, nil
	}
	if _, err := jsontext.AppendFormat(nil, text, lenient); err != nil {
		return nil, api.Refuse(api.CodeMalformed, syntaxFault(text, err))
	}
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return nil, api.Refuse(api.CodeMalformed, syntaxFault(text, err))
	}
	return json.Marshal(tree)
}
