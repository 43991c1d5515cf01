package runner

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/format/manifest"
)

// passedHeaders gives the variable in which a script finds each of the gateway's headers.
var passedHeaders = [][2]string{
	{api.HeaderDelegate, "SKILL_DELEGATE"},
	{api.HeaderDepth, "SKILL_DEPTH"},
	{"Traceparent", "TRACEPARENT"},
}

// job builds the sandbox's job: the files, variables and network that the script's permissions and trust allow.
func (r *Runner) job(call Call, m *manifest.Manifest) (sandbox.Job, error) {
	job := sandbox.Job{Limits: r.options.Limits, Env: []string{"SKILL_VERSION=" + m.Version}}
	if err := r.applyTrust(&job, call.Trust); err != nil {
		return job, err
	}
	if slices.Contains(m.Permissions, "files.read") {
		job.Readable = r.options.Read
	}
	if slices.Contains(m.Permissions, "env.read") {
		job.Env = append(job.Env, r.options.Env...)
	}
	if slices.ContainsFunc(m.Permissions, opensNetwork) {
		job.Network = r.options.Dial
	}
	for _, passed := range passedHeaders {
		if value := call.Header.Get(passed[0]); value != "" {
			job.Env = append(job.Env, passed[1]+"="+value)
		}
	}
	if call.Hook != nil {
		job.Env = append(job.Env, "SKILL_HOOK=1", "SKILL_HOOK_FUNCTION="+call.Hook.Function)
	}
	var stdin bytes.Buffer
	encoder := json.NewEncoder(&stdin)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(call.Request); err != nil {
		return job, notStarted(api.CauseBadCall, "the request is not JSON: %v", err)
	}
	job.Stdin = stdin.Bytes()
	return job, nil
}

func opensNetwork(permission string) bool {
	return permission == "network.http" || strings.HasPrefix(permission, "network:")
}

func (r *Runner) applyTrust(job *sandbox.Job, trust api.Trust) error {
	switch trust.Level {
	case api.TrustSubprocess:
		job.Unconfined = true
		return nil
	case api.TrustWritable:
		job.Writable = map[string]string{}
		for _, name := range trust.Folders {
			if job.Writable[name] = r.options.Writable[name]; job.Writable[name] == "" {
				return notStarted(api.CauseUnable,
					"it has no writable folder %.70q; start it with --writable NAME=PATH, or change the script's trust", name)
			}
		}
	case "", api.TrustSandboxed:
	default:
		return notStarted(api.CauseBadCall, "it does not know the trust level %.70q; upgrade it", trust.Level)
	}
	if err := r.sandbox.Unavailable(); err != nil {
		return notStarted(api.CauseUnable, `with no working sandbox it runs only those with the trust "subprocess": %v`, err)
	}
	return nil
}
