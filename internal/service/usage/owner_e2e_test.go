//go:build e2e

package usage_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestE2EOnlyTheOwnerGetsAScriptsStderr(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t, hubtest.WithRunner(t))
	const manifest = "name: rate\ndescription: Gives a rate.\nentry: main.py\nparams: [{name: text, type: string, required: true}]\n"
	h.PublishFiles("acme", map[string]string{
		"skill.yaml": manifest, "main.py": "def run(params):\n    raise KeyError(params['text'])\n",
	})
	assert.NotContains(t, string(h.Post(ratePath+"/invoke", greeting).Want(http.StatusBadGateway).Body), "KeyError")
	usage := hubtest.Decode[api.Usage](h.Get(ratePath + "/usage"))
	require.Len(t, usage.Errors, 1)
	assert.Contains(t, usage.Errors[0].LastStderr, "KeyError: '[param]'")
}
