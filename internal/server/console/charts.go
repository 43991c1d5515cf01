package console

import (
	"fmt"
	"slices"

	"skillshub/internal/service/browse"
)

// In SVG units. The page scales the chart to fit.
const chartHeight, barPitch = 60, 10

// usageHistory is a skill's last 30 days, as charts and as a table.
type usageHistory struct {
	Charts []barChart
	// Days are those with calls, newest first.
	Days        []browse.Day
	First, Last string
	Width       int
}

type barChart struct {
	Name, Class, Peak string
	Bars              []chartBar
}

type chartBar struct {
	X, Y, Height int
	Label        string
}

func drawHistory(days []browse.Day) (record usageHistory) {
	for _, day := range slices.Backward(days) {
		if day.Calls > 0 {
			record.Days = append(record.Days, day)
		}
	}
	if record.Days == nil {
		return record
	}
	record.First, record.Last, record.Width = dayName(days[0]), dayName(days[len(days)-1]), barPitch*len(days)
	record.Charts = []barChart{
		drawBars("Calls", "calls", "", days, func(day browse.Day) int64 { return day.Calls }),
		drawBars("Failures", "failures", "", days, func(day browse.Day) int64 { return day.Failures }),
		drawBars("Latency, p95", "latency", " ms", days, func(day browse.Day) int64 {
			if day.P95MS == nil {
				return 0
			}
			return int64(*day.P95MS)
		}),
	}
	return record
}

func drawBars(name, class, unit string, days []browse.Day, measure func(browse.Day) int64) barChart {
	var peak int64
	for _, day := range days {
		peak = max(peak, measure(day))
	}
	chart := barChart{Name: name, Class: class, Peak: "none"}
	if peak > 0 {
		chart.Peak = fmt.Sprintf("peak %d%s", peak, unit)
	}
	for i, day := range days {
		if value := measure(day); value > 0 {
			height := max(1, int(chartHeight*value/peak))
			label := fmt.Sprintf("%s: %d%s", dayName(day), value, unit)
			chart.Bars = append(chart.Bars, chartBar{X: barPitch*i + 1, Y: chartHeight - height, Height: height, Label: label})
		}
	}
	return chart
}

func dayName(day browse.Day) string { return day.Start.UTC().Format("2 Jan") }
