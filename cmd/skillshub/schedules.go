package main

import (
	"errors"
	"fmt"

	"skillshub/internal/domain/cron"
	"skillshub/internal/service/schedule"
)

type scheduleFlags struct {
	Timezone         string `group:"Schedules" default:"UTC" help:"The time zone of a schedule that is saved without one."`
	MaxScheduledRuns int    `group:"Schedules" default:"2" help:"Concurrent scheduled runs across the hub. Give every replica the same value."`
}

func (f scheduleFlags) checkSchedules() error {
	if _, err := cron.Zone(f.Timezone); err != nil {
		return fmt.Errorf("--timezone: %w", err)
	}
	if f.MaxScheduledRuns < 1 {
		return errors.New("--max-scheduled-runs must be above 0: to stop a schedule's runs, pause it")
	}
	return nil
}

func (f scheduleFlags) schedules() schedule.Settings {
	zone, _ := cron.Zone(f.Timezone) // checkSchedules has passed
	return schedule.Settings{Timezone: zone, MaxRuns: f.MaxScheduledRuns}
}
