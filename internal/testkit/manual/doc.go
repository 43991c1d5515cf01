// Package manual tests the README and the pages under docs: their links must
// resolve, and the tutorial's commands must print what it shows.
package manual
