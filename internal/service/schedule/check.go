package schedule

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/cron"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/schema"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

const (
	defaultGrace = 300 * time.Second
	maxInstances = 100
	maxRetries   = 10
	// maxSpecBytes bounds params, context and all, which each run keeps a copy of.
	maxSpecBytes = 64 << 10
)

// CheckJob lists what is wrong with a plugin's job, apart from its name. input is
// the schema of a skill that comes with the plugin; with nil, the skill is looked up.
func (s *Service) CheckJob(spec api.Schedule, input *schema.Schema, caller access.Caller) []api.Fault {
	spec = s.normalize(spec, caller)
	faults := checkFields(spec)
	if len(faults) > 0 {
		return faults
	}
	if input == nil {
		var err error
		if input, err = s.inputOf(context.Background(), caller, spec); err != nil {
			problem, ok := errors.AsType[*api.Problem](err)
			if !ok {
				problem = api.Problemf(api.CodeInternal, "the manifest of %s could not be read: %v", spec.Skill, err)
			}
			return []api.Fault{api.Faultf("/skill", strings.ToLower(string(problem.Code)), "%s", problem.Detail)}
		}
	}
	return s.checkParams(spec, input)
}

// normalize fills in the defaults, and drops what only the hub may set, so that a schedule that was read can be sent
// back.
func (s *Service) normalize(spec api.Schedule, creator access.Caller) api.Schedule {
	defined := api.Schedule{
		Name: spec.Name, Cron: strings.Join(strings.Fields(spec.Cron), " "), Timezone: cmp.Or(spec.Timezone, s.Timezone.String()),
		Skill: s.Catalog.ExpandToolName(creator, spec.Skill), Params: spec.Params, Context: spec.Context,
		Coalesce: cmp.Or(spec.Coalesce, new(true)), MisfireGraceTime: cmp.Or(spec.MisfireGraceTime, api.Seconds(defaultGrace)),
		MaxInstances: cmp.Or(spec.MaxInstances, 1), Retries: spec.Retries, Creator: creator.ID, CreatorName: creator.Name,
	}
	if len(spec.Params) == 0 || string(spec.Params) == "null" {
		defined.Params = json.RawMessage("{}")
	}
	if spec.Notify != nil {
		defined.Notify = &api.Notify{URL: spec.Notify.URL, On: cmp.Or(spec.Notify.On, api.NotifyAlways)}
	}
	return defined
}

// checkFields finds the faults that can be found without looking up the skill.
func checkFields(spec api.Schedule) (faults []api.Fault) {
	fault := func(pointer, code, format string, args ...any) {
		faults = append(faults, api.Faultf(pointer, code, format, args...))
	}
	note := func(pointer, code string, err error) {
		if err != nil {
			fault(pointer, code, "%v", err)
		}
	}
	_, err := cron.Parse(spec.Cron, time.UTC)
	note("/cron", "invalid_cron", err)
	_, err = cron.Zone(spec.Timezone)
	note("/timezone", "invalid_timezone", err)
	_, err = skill.ParseDependency(spec.Skill)
	note("/skill", "invalid_skill", err)
	_, err = cron.Expand(spec.Params, time.Time{})
	note("/params", "invalid_date", err)

	allowed := hookrule.CallersContext(spec.Context)
	for _, key := range slices.Sorted(maps.Keys(spec.Context)) {
		if _, ok := allowed[key]; !ok {
			fault("/context/"+key, "reserved", "the hub sets context.%s: choose another key", key)
		}
	}
	if grace := time.Duration(spec.MisfireGraceTime); grace < time.Second {
		fault("/misfire_grace_time", "out_of_range", "misfire_grace_time is %s, too short to notice a tick: give 1 second or more", grace)
	}
	if spec.MaxInstances < 1 || spec.MaxInstances > maxInstances {
		fault("/max_instances", "out_of_range", "max_instances is %d: give 1 to %d", spec.MaxInstances, maxInstances)
	}
	if spec.Retries < 0 || spec.Retries > maxRetries {
		fault("/retries", "out_of_range", "retries is %d: give 0 to %d", spec.Retries, maxRetries)
	}
	if spec.Notify != nil {
		note("/notify/url", "invalid_url", hookrule.CheckURL(spec.Notify.URL))
		if choices := []string{api.NotifyAlways, api.NotifySuccess, api.NotifyFailure}; !slices.Contains(choices, spec.Notify.On) {
			fault("/notify/on", "invalid_choice", "notify.on is %.70q: give one of %q", spec.Notify.On, choices)
		}
	}
	if encoded, _ := json.Marshal(spec); len(encoded) > maxSpecBytes {
		fault("/params", "too_large",
			"the schedule has %d bytes, with its params and context: keep it under %d, and pass large data by reference",
			len(encoded), maxSpecBytes)
	}
	return faults
}

// inputOf returns the input schema of the release that a run would call now.
func (s *Service) inputOf(ctx context.Context, caller access.Caller, spec api.Schedule) (*schema.Schema, error) {
	wanted, err := skill.ParseDependency(spec.Skill)
	if err != nil {
		return nil, err
	}
	entry, release, err := s.Catalog.Select(caller, wanted.ID, wanted.Range)
	if err != nil {
		return nil, err
	}
	if _, unavailable := s.Gateway.Transports.For(entry.Kind); unavailable != nil {
		return nil, api.Refuse(api.CodeInvalidRequest, unavailable.Fault("/skill", entry.ID))
	}
	compiled, err := s.Catalog.Compiled(ctx, entry, release)
	if err != nil {
		return nil, err
	}
	return compiled.Input, nil
}

// checkParams checks the params that the next tick would send.
func (s *Service) checkParams(spec api.Schedule, input *schema.Schema) []api.Fault {
	ticks, err := ticksOf(spec)
	if err != nil {
		return []api.Fault{api.Faultf("/cron", "invalid_cron", "%v", err)}
	}
	params, _ := cron.Expand(spec.Params, ticks.Next(s.Now())) // checkFields has checked its dates
	return addDateHint(input.Validate(params, "/params"), jsonyaml.ValueOf(params), input)
}

func ticksOf(spec api.Schedule) (cron.Schedule, error) {
	zone, err := cron.Zone(spec.Timezone)
	if err != nil {
		return cron.Schedule{}, err
	}
	return cron.Parse(spec.Cron, zone)
}
