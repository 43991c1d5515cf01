package transport

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

func TestOnlyACallableKindWithATransportIsReached(t *testing.T) {
	t.Parallel()
	var registered struct{ Transport }
	set := Set{api.KindEndpoint: registered, api.KindInstructions: registered, "unknown": registered, api.KindScript: nil}
	via, unavailable := set.For(api.KindEndpoint)
	assert.Equal(t, registered, via)
	assert.Nil(t, unavailable)

	id := skill.ID{Namespace: "acme", Name: "job"}
	for kind, code := range map[api.Kind]string{api.KindInstructions: "not_invokable", "unknown": "not_invokable", api.KindScript: "no_runner"} {
		via, unavailable := set.For(kind)
		assert.Nil(t, via, kind)
		require.NotNil(t, unavailable, kind)
		assert.Equal(t, code, unavailable.Fault("/skill", id).Code)
		assert.Equal(t, api.CodeNotInvokable, api.CodeOf(unavailable.Problem(id)))
	}
}
