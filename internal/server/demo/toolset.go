package demo

import "skillshub/api"

// Toolset returns an example set, which holds skills from the Manifests and from the Sources.
func Toolset() api.Toolset {
	return api.Toolset{Namespace: "finance.travel", Name: "assistant", ToolsetSettings: api.ToolsetSettings{
		Description: "Tools for planning a trip and adding up its costs.",
		Skills:      api.List{"finance.*", "calendar/get_weekday"},
	}}
}
