package rest

import (
	"reflect"
	"strings"

	"skillshub/api"
)

// discoverParams names a URL parameter for each field of api.DiscoverRequest, in order.
var discoverParams = func() (names []string) {
	for field := range reflect.TypeFor[api.DiscoverRequest]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}()

func (s *Server) discoverByURL(c *call) (any, error) {
	var r api.DiscoverRequest
	fields, known := reflect.ValueOf(&r).Elem(), make([]param, 0, 32) // a constant size stays on the stack
	for i, name := range discoverParams {
		known = append(known, param{name, fields.Field(i).Addr().Interface()})
	}
	if err := c.readQuery(known...); err != nil {
		return nil, err
	}
	return s.Discovery.Discover(c.ctx, c.caller, r)
}

func (s *Server) discoverByBody(c *call) (any, error) {
	var request api.DiscoverRequest
	if err := c.decodeOptional(&request); err != nil {
		return nil, err
	}
	return s.Discovery.Discover(c.ctx, c.caller, request)
}
