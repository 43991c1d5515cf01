package main

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// report is a list of Markdown blocks.
type report []string

func (r report) String() string { return strings.Join(r, "\n\n") + "\n" }

// table is a Markdown table, whose first row is its heading.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

func (t table) String() string {
	rows := collect(t, func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" })
	rows[0] += "\n" + strings.Repeat("|---", len(t[0])) + "|"
	return strings.Join(rows, "\n")
}

// atLeast gives a figure's row of a table of targets. A target of 0 is none.
func atLeast(name string, figure, target float64) []string {
	if target == 0 {
		return []string{name, decimal(figure), "", ""}
	}
	return []string{name, decimal(figure), fmt.Sprint("≥ ", target), verdict(figure >= target)}
}

func atMostMegabytes(name string, figure, target float64) []string {
	return []string{name, whole(figure) + " MB", "≤ " + whole(target) + " MB", verdict(figure <= target)}
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// decimal leaves a figure that was not measured blank.
func decimal(figure float64) string {
	if math.IsNaN(figure) {
		return ""
	}
	return fmt.Sprintf("%.3f", figure)
}

func whole(figure float64) string { return fmt.Sprintf("%.0f", figure) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1000) }

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()) }
