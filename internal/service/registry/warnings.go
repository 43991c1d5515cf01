package registry

import (
	"fmt"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

// warnings returns the manifest's own warnings, after those that depend on the hub's state. It is never nil.
func (s *Service) warnings(sub *submission, p *plan) []api.Fault {
	return append([]api.Fault{}, slices.Concat(notCurrent(p), endpointIgnored(sub, p), s.noRunner(sub), p.warnings,
		s.weakDependencies(sub), s.missingTiers(sub), s.privateTiers(sub), s.nearDuplicate(sub), sub.Warnings)...)
}

func oneFault(pointer, code, format string, args ...any) []api.Fault {
	return []api.Fault{api.Faultf(pointer, code, format, args...)}
}

func notCurrent(p *plan) []api.Fault {
	const pointer = "/skill/version"
	current, version := p.skill.Current(), p.release.Version
	switch {
	case current == p.release:
		return nil
	case p.release.Yanked:
		return oneFault(pointer, "yanked", "%s is yanked, and stays so: DELETE its /yank to bring it back", version)
	case p.release.Hold == skill.Held:
		return oneFault(pointer, "held", "%s is held, since its scan found something severe: fix the findings and publish again, or ask an admin to release it", version)
	case p.skill.Canary() == p.release:
		return oneFault(pointer, "canary", "%s gets %d%% of the calls that name no version: PUT its skill's /rollout with 100 to promote it", version, p.skill.Rollout.Percent)
	case p.release.Hold == skill.RolledBack:
		return oneFault(pointer, "rolled_back", "%s was rolled back, and stays so: PUT its skill's /rollout to try it again", version)
	case current != nil && current.Version.GreaterThan(version):
		return oneFault(pointer, "not_current", "%s stays current, being higher: this version is reached by range or by its number", current.Version)
	case current != nil && version.Prerelease() != "" && current.Version.Prerelease() == "":
		return oneFault(pointer, "not_current", "%s stays current: a pre-release never displaces a stable version", current.Version)
	}
	return oneFault(pointer, "awaits_promotion",
		"%s may break callers, so it is not current yet: send the same manifest with ?promote=true when they are ready", version)
}

func (s *Service) noRunner(sub *submission) []api.Fault {
	if !sub.kind.Traits().Sandboxed || !s.Smoke.Skips(sub.kind) {
		return nil
	}
	return oneFault("/skill/entry", "no_runner", "this hub has no runner, so the script was not tried, and can be installed but not invoked")
}

func endpointIgnored(sub *submission, p *plan) []api.Fault {
	if p.isNew || sub.options.Endpoint == "" {
		return nil
	}
	if asked, err := manifest.Endpoint(sub.options.Endpoint, sub.ID(), sub.Version); err == nil && asked == p.release.Endpoint {
		return nil
	}
	return oneFault("/endpoint", "endpoint_unchanged", "this version is already published at %s, and stays there: PUT its /endpoint to move it", p.release.Endpoint)
}

// sharedEndpoint warns of a new major or a canary at the current version's URL. It runs before the release is added.
func sharedEndpoint(sub *submission, p *plan) []api.Fault {
	current := p.skill.Current()
	sameURL := current != nil && sub.kind.Traits().Remote && current.Endpoint == p.release.Endpoint
	if !sameURL || current.Version.Major() >= p.release.Version.Major() && sub.options.Canary == 0 {
		return nil
	}
	return oneFault("/skill/endpoint", "shared_endpoint",
		"%s is served at the same URL: the endpoint must tell the two apart by the header %s, or have {version} in its URL", current.Version, api.HeaderVersion)
}

func (s *Service) weakDependencies(sub *submission) (warnings []api.Fault) {
	for _, pin := range skill.Resolve(sub.ID(), sub.Needs, s.lookup(sub)).Pins {
		if pin.Skill.State != api.StateActive {
			warnings = append(warnings, api.Faultf("/skill/dependencies", "weak_dependency",
				"%s is in the state %q, and may be retired: plan to depend on another skill", pin.Skill.ID, pin.Skill.State))
		}
	}
	return warnings
}

func (s *Service) missingTiers(sub *submission) (warnings []api.Fault) {
	for i, step := range sub.Fallback {
		wanted, err := skill.ParseDependency(step.Skill)
		if err != nil || wanted.ID.Key() == sub.ID().Key() || sub.provision != nil && sub.provision.has(wanted.ID) {
			continue
		}
		if _, _, err := s.Catalog.Select(sub.caller, wanted.ID, wanted.Range); err != nil {
			warnings = append(warnings, api.Faultf(fmt.Sprintf("/skill/fallback/%d", i), "missing_tier",
				"nothing in service matches %s, so calls will pass over this step: publish it, or check the name", wanted))
		}
	}
	return warnings
}

func (s *Service) nearDuplicate(sub *submission) []api.Fault {
	if len(sub.Keywords) > 0 {
		return nil
	}
	other := s.Discovery.NearDuplicate(sub.caller, sub.ID().Key(), &sub.Spec)
	if other == nil {
		return nil
	}
	return oneFault("/skill/description", "near_twin",
		`the description is nearly the same as that of %s: say how they differ, and add "keywords" that tell them apart`, other.ID)
}
