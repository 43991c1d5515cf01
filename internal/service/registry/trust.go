package registry

import (
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

const maxFolders = 20

var trustLevels = []string{api.TrustSandboxed, api.TrustWritable, api.TrustSubprocess}

// inheritedTrust passes writable folders on to a new version, since it stays in the sandbox.
// The subprocess level is not passed on: an admin granted it to code that they could read.
func inheritedTrust(of *skill.Skill) api.Trust {
	if current := of.Current(); current != nil && current.Trust.Level == api.TrustWritable {
		return current.Trust
	}
	return api.Trust{}
}

// Trust sets how much of the runner's machine one version of a script may touch.
func (s *Service) Trust(ctx context.Context, caller access.Caller, id skill.ID, version string, trust api.Trust) (api.Version, error) {
	if err := caller.RequireHubAdmin(); err != nil {
		return api.Version{}, err
	}
	if err := api.Refuse(api.CodeInvalidRequest, checkTrust(trust)...); err != nil {
		return api.Version{}, err
	}
	action := "trust_" + trust.Level
	if trust.Level == api.TrustSandboxed {
		trust = api.Trust{}
	}
	return s.changeRelease(ctx, caller, id, version, func(_ context.Context, _ *postgres.Tx, locked *skill.Skill, release *skill.Release) (string, error) {
		if !locked.Kind.Traits().Sandboxed {
			return "", api.Problemf(api.CodeConflict, "%s is not a script, so the runner never sees it", locked.ID)
		}
		release.Trust = trust
		return action, nil
	})
}

func checkTrust(trust api.Trust) (faults []api.Fault) {
	if !slices.Contains(trustLevels, trust.Level) {
		return oneFault("/level", "enum", "level is %.70q: give one of %q", trust.Level, trustLevels)
	}
	if count := len(trust.Folders); count > maxFolders || (count > 0) != (trust.Level == api.TrustWritable) {
		return oneFault("/folders", "out_of_range", `there are %d folders: name 1 to %d with the level "writable", and none with another`, count, maxFolders)
	}
	for _, folder := range trust.Folders {
		if skill.CheckName(folder) != nil {
			faults = append(faults, api.Faultf("/folders", "invalid_name", "%.70q is not a folder's name: give the NAME of the runner's --writable NAME=PATH", folder))
		}
	}
	return faults
}
