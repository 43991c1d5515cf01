package lifecycle_test

import (
	"testing"

	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

// rate is the skill that most tests use.
const (
	rate     = "acme/get_rate"
	ratePath = "/v1/skills/" + rate
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func start(t *testing.T, options ...hubtest.Option) *hubtest.Hub {
	t.Helper()
	t.Parallel()
	return hubtest.Start(t, options...)
}
