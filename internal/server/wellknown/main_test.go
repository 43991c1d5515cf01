package wellknown_test

import (
	"flag"
	"testing"

	"skillshub/internal/testkit/pgtest"
)

// Property tests run the same cases each time, unless -rapid.seed=0 is given.
var _ = flag.Set("rapid.seed", "1")

func TestMain(m *testing.M) { pgtest.Main(m) }
