package schema

// RequiredFormats maps each property that the root requires to its "format", or to "" if it has none.
func (s *Schema) RequiredFormats() map[string]string {
	formats := map[string]string{}
	for _, name := range s.root.Required {
		formats[name] = ""
		if property := s.root.Properties[name]; property != nil {
			formats[name] = property.Format
		}
	}
	return formats
}
