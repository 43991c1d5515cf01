// Package api is the hub's public contract: the manifest, the invoke protocol and
// every request and reply of the REST API, as Go types. It imports nothing else
// of the hub's.
package api
