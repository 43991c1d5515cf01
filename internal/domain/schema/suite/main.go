// Command suite runs the JSON Schema Test Suite through package schema, and prints each case that differs.
//
//	go run ./internal/domain/schema/suite -dir CHECKOUT [-upgrade]
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"skillshub/api"
	"skillshub/internal/domain/schema"
)

var (
	dir     = flag.String("dir", "", "a checkout of json-schema-org/JSON-Schema-Test-Suite")
	upgrade = flag.Bool("upgrade", false, "rewrite each schema as draft 2020-12 first, as an export does")

	drafts = [][2]string{
		{"draft4", "http://json-schema.org/draft-04/schema#"},
		{"draft7", "http://json-schema.org/draft-07/schema#"},
		{"draft2020-12", "https://json-schema.org/draft/2020-12/schema"},
	}
	referenceOrFormat = regexp.MustCompile(`"(\$ref|\$dynamicRef|format)"`)
)

type group struct {
	Description string
	Schema      json.RawMessage
	Tests       []struct {
		Description string
		Data        json.RawMessage
		Valid       bool
	}
}

type tally struct{ cases, differences int }

func main() {
	flag.Parse()
	var plain, others tally
	for _, draft := range drafts {
		folder := filepath.Join(*dir, "tests", draft[0])
		files, _ := filepath.Glob(filepath.Join(folder, "*.json")) // a bad folder fails on the next file
		for _, file := range append(files, filepath.Join(folder, "optional", "ecmascript-regex.json")) {
			groups, err := read(file)
			if err != nil {
				log.Fatalf("give a checkout of the suite with -dir: %v", err)
			}
			for _, g := range groups {
				counts := &plain
				if referenceOrFormat.Match(g.Schema) {
					counts = &others
				}
				counts.run(draft[0]+"/"+filepath.Base(file), draft[1], g)
			}
		}
	}
	fmt.Printf("With no reference or format: %d of %d cases differ\n", plain.differences, plain.cases)
	fmt.Printf("With one: %d of %d cases differ\n", others.differences, others.cases)
}

func read(file string) (groups []group, err error) {
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &groups)
	}
	return groups, err
}

func (t *tally) run(file, draft string, g group) {
	compiled, refusal := compile(g.Schema, draft)
	for _, test := range g.Tests {
		t.cases++
		faults := refusal
		if compiled != nil {
			if faults = compiled.Validate(test.Data, ""); test.Valid == (len(faults) == 0) {
				continue
			}
		}
		t.differences++
		outcome := "accepted"
		if len(faults) > 0 {
			outcome = faults[0].Code
		}
		fmt.Printf("%s\t%s\t%s: %s\n", outcome, file, g.Description, test.Description)
	}
}

// compile names the draft, and spells out that a root with no type takes any value, where the hub would take only objects.
func compile(raw []byte, draft string) (*schema.Schema, []api.Fault) {
	var document map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&document) != nil {
		document = map[string]any{"allOf": []any{string(raw) == "true"}} // the hub's root is never a boolean
	}
	if document["$schema"] == nil {
		document["$schema"] = draft
	}
	if *upgrade {
		schema.Upgrade(document)
	}
	if document["type"] == nil {
		document["type"] = []string{"null", "boolean", "number", "string", "array", "object"}
	}
	raw, _ = json.Marshal(document) // it was decoded from JSON
	return schema.Compile(raw, "")
}
