package demo

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/api/skillserver"
)

type reportParams struct {
	Date string   `json:"date"`
	Done []string `json:"done"`
}

type reportResult struct {
	Markdown string `json:"markdown"`
}

func writeWeeklyReport(_ context.Context, params reportParams) (*reportResult, error) {
	return writeReport(params, func(day time.Time) string {
		year, week := day.ISOWeek()
		return fmt.Sprintf("Weekly report: week %d of %d", week, year)
	})
}

func writeMonthlyReport(_ context.Context, params reportParams) (*reportResult, error) {
	return writeReport(params, func(day time.Time) string { return "Monthly report: " + day.Format("January 2006") })
}

func writeReport(params reportParams, heading func(day time.Time) string) (*reportResult, error) {
	day, err := time.Parse(time.DateOnly, params.Date)
	if err != nil {
		return nil, skillserver.Refuse(api.CodeInvalidParam, "%.40q is not a date: write it like 2030-03-13", params.Date)
	}
	var report strings.Builder
	fmt.Fprintf(&report, "# %s\n\n", heading(day))
	for _, task := range params.Done {
		fmt.Fprintf(&report, "- %s\n", strings.Join(strings.Fields(task), " "))
	}
	return &reportResult{Markdown: report.String()}, nil
}

// word matches one Chinese character, or a letter or digit and what follows it up to the next space or
// Chinese character.
var word = regexp.MustCompile(`\p{Han}|[\pL\pN][^\s\pZ\p{Han}]*`)

type countParams struct {
	Text string `json:"text"`
}

type countResult struct {
	Words      int `json:"words"`
	Characters int `json:"characters"`
}

func countWords(_ context.Context, params countParams) (*countResult, error) {
	return &countResult{
		Words:      len(word.FindAllStringIndex(params.Text, -1)),
		Characters: utf8.RuneCountInString(params.Text),
	}, nil
}
