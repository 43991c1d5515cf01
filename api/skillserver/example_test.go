package skillserver_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"skillshub/api/skillserver"
)

const greetManifest = `
skill:
  namespace: office
  name: write_greeting
  version: 1.0.0
  input_schema:
    type: object
    required: [name]
    properties: {name: {type: string}}
  errors: [{code: STRANGER}]
  dependencies: [office/find_person@^1.2]
`

type person struct {
	Name string `json:"name"`
}

func Example() {
	skill, err := skillserver.New([]byte(greetManifest), func(_ context.Context, who person) (string, error) {
		if who.Name == "" {
			return "", skillserver.Refuse("STRANGER", "give a name to greet")
		}
		return "Hello, " + who.Name, nil
	})
	if err != nil {
		panic(err)
	}
	// A program would call http.ListenAndServe(address, skill).
	for _, body := range []string{`{"params": {"name": "world"}}`, `{"params": {"name": ""}}`, `{}`} {
		reply := httptest.NewRecorder()
		skill.ServeHTTP(reply, httptest.NewRequestWithContext(context.Background(), http.MethodPost, skill.Path(), strings.NewReader(body)))
		fmt.Print(reply.Code, " ", reply.Body)
	}
	// Output:
	// 200 {"status":"ok","result":"Hello, world"}
	// 422 {"status":"error","code":"STRANGER","message":"give a name to greet"}
	// 400 {"status":"error","code":"INVALID_PARAM","message":"/params: {} does not fit: missing properties: 'name'; add what is missing"}
}
