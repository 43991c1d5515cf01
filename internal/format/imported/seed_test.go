package imported_test

import "flag"

// Property tests run the same cases each time, unless -rapid.seed=0 is given.
var _ = flag.Set("rapid.seed", "1")
