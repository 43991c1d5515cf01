// Package chaos holds real replicas to their promises under faults, overload and
// slow clients. It is all tests, under the build tag chaos: run "make chaos".
//
// They assert on outcomes and never on speed. A fault lasts until enough requests
// have met it, and a deadline only tells a hang from an answer. They need Linux,
// and send nothing beyond loopback.
package chaos
