package cli

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

// operationsOf lists the operations of openapi.yaml that each command stands for.
var operationsOf = map[string]string{
	"discover": "discoverSkillsByBody", "skills": "listSkills", "show": "getSkill getVersion getTool",
	"invoke": "invokeSkill invokeCapability invokeTool", "task": "getTask followTask", "tasks": "listTasks", "calls": "listCalls",
	"install": "resolveVersion getArchive", "verify": "getManifest getSignature", "publish": "publishSkill",

	"versions": "listVersions", "dependents": "listDependents", "usage": "getUsage", "retire": "setSkillState", "purge": "deleteSkill",
	"yank": "yankVersion unyankVersion", "rollout": "setRollout abortRollout", "move": "setVersionEndpoint", "forget": "forgetLearned",

	"import mcp": "putSource", "source list": "listSources", "source show": "getSource",
	"source sync": "syncSource", "source remove": "deleteSource",

	"toolset set": "putToolset", "toolset list": "listToolsets listAllToolsets",
	"toolset show": "getToolset listTools", "toolset delete": "deleteToolset",

	"schedule set": "putSchedule", "schedule list": "listSchedules", "schedule show": "getSchedule", "schedule delete": "deleteSchedule",
	"schedule pause": "pauseSchedule", "schedule resume": "resumeSchedule", "schedule run": "runNow", "schedule runs": "listRuns",

	"plugin stage": "stagePlugin", "plugin list": "listPlugins", "plugin show": "getPlugin",
	"plugin activate": "activatePlugin", "plugin deactivate": "deactivatePlugin", "plugin remove": "removePlugin",

	"namespace set": "setNamespace", "namespace list": "listNamespaces", "namespace show": "getNamespace",
	"namespace quota": "getStorage setStorageQuota", "namespace secret": "getSigningSecret rotateSigningSecret",

	"token create": "createToken", "token list": "listTokens", "token revoke": "revokeToken",
	"key add": "addKey", "key list": "listKeys", "key revoke": "revokeKey",
	"credential set": "setCredential", "credential list": "listCredentials", "credential delete": "deleteCredential",
	"capability bind": "bindCapability", "capability list": "listBindings", "capability unbind": "unbindCapability",
	"hook set": "putHook", "hook list": "listHooks", "hook show": "getHook", "hook delete": "deleteHook",
	"approval list": "listApprovals", "approval show": "getApproval", "approval approve": "decideApproval",

	"holds": "listHolds", "release": "releaseVersion", "trust": "setTrust", "permissions": "getPermissions setPermissions",
	"audit": "listAudit", "searches": "listUnmetSearches eraseSearches", "sweep": "sweep", "rekey": "rekey", "prune-vectors": "pruneVectors",
}

// withoutCommand says why an operation has no command.
var withoutCommand = map[string]string{
	"discoverSkills":    "it is discoverSkillsByBody with the request in the URL",
	"getFile":           "it is for agents that read one file at a time; install fetches them all",
	"reportUsage":       "a program reports the direct calls that it has just made",
	"postEvent":         "an agent posts the steps of its own loop",
	"callBack":          "a skill posts to the signed URL that came with its call",
	"getLiveness":       "it is for an orchestrator's probe",
	"getReadiness":      "it is for a load balancer's probe",
	"getMetrics":        "it is for Prometheus",
	"getOpenAPI":        "it is a fixed document, for code generators",
	"getManifestSchema": "it is a fixed document, for editors; validate applies the same rules",
}

func TestEveryRouteHasACommandOrAReason(t *testing.T) {
	t.Parallel()
	parser, err := newParser(&Commands{}, nil)
	require.NoError(t, err)
	var commands []string
	for _, command := range parser.Model.Leaves(true) {
		commands = append(commands, command.Path())
	}
	covered := slices.Collect(maps.Keys(withoutCommand))
	for command, operations := range operationsOf {
		assert.Contains(t, commands, command)
		covered = append(covered, strings.Fields(operations)...)
	}

	document, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	require.NoError(t, err)
	var documented []string
	for _, path := range document.Paths.Map() {
		for _, operation := range path.Operations() {
			documented = append(documented, operation.OperationID)
		}
	}
	assert.ElementsMatch(t, documented, covered, "list each operation once: under its command, or with the reason that it has none")
}
