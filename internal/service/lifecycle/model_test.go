package lifecycle_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

const (
	modelDays    = 200
	livesPerPlot = 2
)

var modelSeed = flag.Uint64("model.seed", 1, "the seed of TestModelOfASkillsLife")

// life is one skill's history, written in advance.
type life struct {
	id    string
	world *world
	days  [modelDays][]func()
	// retiredBy is the day on which a dead skill must be retired at the latest. It is 0 for a skill that must never be.
	retiredBy int
	// neverMarked is true if the skill must not even become a zombie.
	neverMarked bool
}

// world is the hub that the lives share, and those who call it.
type world struct {
	*hubtest.Hub
	t                      *testing.T
	random                 *rand.Rand
	owner, agent, outsider *hubtest.Caller
}

// plots write lives. In each, a skill either works and is used, or dies.
var plots = map[string]func(*life){
	"works": func(l *life) {
		l.work(0, modelDays)
		l.neverMarked = true
	},
	"is_cached": func(l *life) {
		cache := api.Action{Type: api.ActionCache, TTL: api.Duration(modelDays * hubtest.Day)}
		calltest.PutHook(l.world.Caller, strings.TrimPrefix(l.id, "acme/"), calltest.Before(fmt.Sprintf("skill.id == %q", l.id), cache))
		l.every(0, modelDays, 50, func() { l.invoke(calltest.Hello, 1) })
		l.neverMarked = true
	},
	"is_a_fallback":   func(l *life) { l.neededBy(calltest.FallingTo(hubtest.Manifest(l.id+"_user"), l.id)) },
	"is_a_dependency": func(l *life) { l.neededBy(hubtest.Manifest(l.id + "_user").Needs(l.id + "@^1")) },
	"recovers_and_is_rarely_used": func(l *life) {
		end := l.outage()
		l.on(end, func() { l.invoke(calltest.Hello, 1) })
		l.work(end+l.between(31, 55), modelDays)
	},
	"recovers_with_few_calls":      func(l *life) { l.recoverInADay(0, l.between(11, 19)) },
	"recovers_after_many_failures": func(l *life) { l.recoverInADay(100, l.between(11, 95)) },
	"is_forgotten":                 func(l *life) { l.die(90) },
	"gets_only_bad_params": func(l *life) {
		l.every(l.die(90), modelDays, 20, func() { l.invoke(`{}`, 1) })
	},
	"breaks_and_is_rarely_called": func(l *life) {
		l.every(l.die(90), modelDays, 20, func() { l.invoke(crashing, 1) })
	},
	"breaks_among_bad_params": func(l *life) {
		day := l.die(33)
		l.every(day, day+5, 1, func() {
			l.invoke(crashing, 7)
			l.invoke(`{}`, 8)
		})
	},
	"has_a_strangers_schedule": func(l *life) {
		l.die(90)
		schedule(l.world.outsider, l.id, l.between(0, 1) == 0)
	},
}

const crashing = `{"params": {"text": "crash"}}`

// TestModelOfASkillsLife plays seeded histories on a real hub, with a sweep at the end of each day.
func TestModelOfASkillsLife(t *testing.T) {
	h := start(t, calltest.With(gateway.Settings{BreakerPause: time.Nanosecond}))
	h.Endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
		if strings.Contains(string(call.Params), "crash") {
			calltest.Crash(w, call)
		} else {
			hubtest.Echo(w, call)
		}
	})
	lives := writeLives(&world{
		Hub: h, t: t, random: rand.New(rand.NewPCG(*modelSeed, 0)),
		owner: h.With(api.ScopePublish, "acme"), agent: h.With(api.ScopeInvoke), outsider: h.With(api.ScopeInvoke),
	})

	changes := map[string][]string{}
	markedOn, retiredOn := map[string]int{}, map[string]int{}
	for day := range modelDays {
		for _, l := range lives {
			for _, happen := range l.days[day] {
				happen()
			}
		}
		calltest.Logged(h.Caller, "limit=1")
		for _, change := range hubtest.Decode[api.Sweep](h.Post("/v1/admin/sweep", nil)).Changes {
			changes[change.Skill] = append(changes[change.Skill], fmt.Sprintf("day %d: %s (%s)", day, change.To, change.Reason))
			switch change.To {
			case api.StateZombie:
				markedOn[change.Skill] = day
			case api.StateRetired:
				retiredOn[change.Skill] = day
			}
		}
		h.Clock.Advance(hubtest.Day)
	}

	for _, l := range lives {
		day, retired := retiredOn[l.id]
		_, marked := markedOn[l.id]
		if l.retiredBy > 0 {
			assert.True(t, retired && day <= l.retiredBy, "%s is dead, and was not retired by day %d: %q", l.id, l.retiredBy, changes[l.id])
		} else {
			assert.False(t, retired || marked && l.neverMarked, "%s works and is used: %q", l.id, changes[l.id])
		}
	}
	for _, zombie := range hubtest.Items[api.Skill](h.Caller, "/v1/skills?state=zombie") {
		overdue := zombie.RetireAt != nil && zombie.RetireAt.Before(h.Clock.Now())
		assert.False(t, overdue, "%s was not retired on the date that it gave", zombie.Name)
	}
}

func writeLives(w *world) (lives []*life) {
	for _, plot := range slices.Sorted(maps.Keys(plots)) {
		for i := range livesPerPlot {
			l := &life{id: fmt.Sprintf("acme/%s_%d", plot, i), world: w}
			w.Publish(calltest.Idempotent(l.id))
			plots[plot](l)
			if i == 0 {
				// One outsider's word must change nothing, whatever the plot.
				l.every(0, modelDays, 6, func() { w.outsider.ReportCalls(l.id, 50, "INTERNAL") })
			}
			lives = append(lives, l)
		}
	}
	return lives
}

func (l *life) between(least, most int) int { return least + l.world.random.IntN(most-least+1) }

func (l *life) on(day int, happen func()) { l.days[day] = append(l.days[day], happen) }

// every makes something happen on the day from, and then at gaps of up to maxGap days.
func (l *life) every(from, until, maxGap int, happen func()) {
	for day := from; day < until; day += l.between(1, maxGap) {
		l.on(day, happen)
	}
}

func (l *life) invoke(body string, times int) {
	for range times {
		calltest.Post(l.world.agent, l.id, body)
	}
}

// work has the skill called now and then, directly or through the gateway. Some calls fail, and succeed when retried.
func (l *life) work(from, until int) {
	l.every(from, until, l.between(5, 55), func() {
		if l.between(1, 4) == 1 {
			l.invoke(crashing, 1)
		}
		if l.between(0, 1) == 0 {
			l.invoke(calltest.Hello, l.between(1, 3))
		} else {
			l.world.agent.ReportCalls(l.id, l.between(1, 30), "")
		}
	})
}

// workUntilSomeDay returns the day after the skill's last success.
func (l *life) workUntilSomeDay() int {
	day := l.between(1, 100)
	l.work(0, day)
	l.on(day, func() { l.invoke(calltest.Hello, 1) })
	return day + 1
}

// outage is long enough to mark the skill, and ends within its grace. It returns the day on which the skill is mended.
func (l *life) outage() int {
	from := l.workUntilSomeDay()
	end := from + l.between(3, 4)
	l.every(from, end, 1, func() { l.world.owner.ReportCalls(l.id, l.between(7, 100), "INTERNAL") })
	return end
}

// recoverInADay ends an outage with a last run of failures, and then enough successes to revive the skill at once.
func (l *life) recoverInADay(failures, successes int) {
	end := l.outage()
	l.on(end, func() {
		if failures > 0 {
			l.world.owner.ReportCalls(l.id, failures, "INTERNAL")
		}
		l.world.owner.ReportCalls(l.id, successes, "")
		assert.Equal(l.world.t, api.StateActive, l.world.Skill(l.id).State, "%s has recovered", l.id)
	})
	l.work(end+l.between(31, 55), modelDays)
}

// die returns the day on which the skill dies, and gives the sweeper so many days to retire it.
func (l *life) die(within int) int {
	day := l.workUntilSomeDay()
	l.retiredBy = day + within
	return day
}

// neededBy leaves the skill uncalled, while another that names it is in use.
func (l *life) neededBy(user hubtest.Draft) {
	l.world.Publish(user)
	l.every(0, modelDays, 50, func() { l.world.agent.ReportCalls(l.id+"_user", 1, "") })
}
