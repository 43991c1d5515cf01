// Package manual tests the README and the pages under docs: their links must
// resolve, and the commands of the tutorial and the toolsets page must print what they show.
package manual
