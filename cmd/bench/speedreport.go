package main

import (
	"fmt"
	"math"
	"strconv"
)

// The goals for speed. All but memory are ratios within one run.
const (
	smallOverFloor  = 0.4
	smallOverBleve  = 15
	hybridOverBleve = 1
	largeOverFloor  = 0.15
	busyOverQuiet   = 0.7
	largeOverSmall  = 0.8
	largeMegabytes  = 600
)

func (r speedRun) report(stages []*stage) report {
	notes := fmt.Sprintf("`%s`, %d queries, limit %d, %d connections, median of %d runs of %s.",
		r.Set, len(r.set.queries), depth, connections, r.Runs, r.RunLength)
	if e := stages[0].hybrid; e != nil {
		notes += fmt.Sprintf(" Model: `%s`; %.1f%% of its replies under load were lexical, and are left out of its throughput.",
			r.lab.EmbeddingModel, 100*e.unmarked)
	}
	return report{searchTable(stages).String(), hubTable(stages).String(), targetTable(stages).String(), notes}
}

func searchTable(stages []*stage) table {
	t := table{{"Skills", "Server", "nDCG@10", "Searches/s", "p50 ms", "p99 ms", "Start-up s", "Resident MB"}}
	for _, s := range stages {
		for _, e := range s.entrants() {
			t.add(strconv.Itoa(s.skills), e.label, decimal(e.ndcg), whole(e.perSecond),
				milliseconds(e.p50), milliseconds(e.p99), seconds(e.startUp), whole(e.memory))
		}
	}
	return t
}

func hubTable(stages []*stage) (t table) {
	row := func(name string, cell func(*stage) string) {
		t.add(append([]string{name}, collect(stages, cell)...)...)
	}
	row("The hub", func(s *stage) string { return fmt.Sprint(s.skills, " skills") })
	row("Mean reply, bytes", func(s *stage) string { return strconv.Itoa(s.replyBytes) })
	row("Searches/s, quiet", func(s *stage) string { return whole(s.quiet.perSecond) })
	row("Searches/s, while publishing", func(s *stage) string { return whole(s.busy.perSecond) })
	row("p99 ms, while publishing", func(s *stage) string { return milliseconds(s.busy.p99) })
	row(fmt.Sprintf("Publishes/s done meanwhile, of %d", publishesPerSecond), func(s *stage) string { return whole(s.steadyRate) })
	row("Publishes/s, flat out", func(s *stage) string { return whole(s.publishRate) })
	row("Resident MB after publishing the catalog", func(s *stage) string { return whole(s.memoryLoaded) })
	row("Resident MB after a restart", func(s *stage) string { return whole(s.memoryRestarted) })
	row("Start-up s, while still empty", func(s *stage) string { return seconds(s.emptyStartUp) })
	row("Start-up ms for each skill", func(s *stage) string { return decimal(s.startUpPerSkill() * 1000) })
	return t
}

func targetTable(stages []*stage) table {
	small := stages[0]
	t := table{
		{"Measure", "Figure", "Target", "Result"},
		atLeast(small.at("Hub ÷ floor"), small.lexical.perSecond/small.floor.perSecond, smallOverFloor),
		atLeast(small.at("Hub ÷ Bleve with weighted fields"), small.lexical.perSecond/small.bleve.perSecond, smallOverBleve),
		atLeast(small.at("Hub ÷ Bleve with one field"), small.lexical.perSecond/small.flatBleve.perSecond, smallOverBleve),
		atLeast(small.at("While publishing ÷ quiet"), small.busy.perSecond/small.quiet.perSecond, busyOverQuiet),
	}
	if small.hybrid != nil {
		t = append(t, atLeast(small.at("Hybrid ÷ Bleve with weighted fields"), small.hybrid.perSecond/small.bleve.perSecond, hybridOverBleve))
	}
	for _, large := range stages[1:] {
		t = append(t,
			atLeast(large.at("Hub ÷ floor"), large.lexical.perSecond/large.floor.perSecond, largeOverFloor),
			atLeast(large.at("While publishing ÷ quiet"), large.busy.perSecond/large.quiet.perSecond, busyOverQuiet),
			atMostMegabytes(large.at("Resident after publishing"), large.memoryLoaded, largeMegabytes),
			atMostMegabytes(large.at("Resident after a restart"), large.memoryRestarted, largeMegabytes),
			atMostMegabytes(large.at("Resident after searching"), large.lexical.memory, largeMegabytes),
			atLeast("Publish rate, large ÷ small", large.publishRate/small.publishRate, largeOverSmall),
			[]string{"Start-up for each skill, large ÷ small", decimal(large.startUpPerSkill() / small.startUpPerSkill()), "about 1, or less", ""},
		)
	}
	return t
}

func (s *stage) at(measure string) string { return fmt.Sprintf("%s, %d skills", measure, s.skills) }

// startUpPerSkill, in seconds, leaves out what an empty hub takes: that fixed cost
// would make any growth look less than linear. It is NaN where noise hides the skills.
func (s *stage) startUpPerSkill() float64 {
	if s.lexical.startUp <= s.emptyStartUp {
		return math.NaN()
	}
	return (s.lexical.startUp - s.emptyStartUp).Seconds() / float64(s.skills)
}
