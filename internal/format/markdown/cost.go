package markdown

import "strings"

const (
	maxSource    = 256 << 10
	maxLinkBytes = 1 << 20
	// maxCells counts those that the parser adds to a table's short rows.
	maxCells = 100_000
	// maxWork bounds the parser's worst case: each mark makes it read its whole paragraph again.
	maxWork = 50_000_000
)

// affordable estimates the parser's time and memory from above, in one pass.
func affordable(source string) bool {
	if len(source) > maxSource {
		return false
	}
	var work, cells, marks, length, columns int
	for line := range strings.Lines(source) {
		if strings.Trim(line, " \t\r\n") == "" {
			work += marks * length
			marks, length, columns = 0, 0, 0
			continue
		}
		for _, mark := range []string{"[", "]", "*", "_", "~", "`", "<", ">", "- ", "+ ", ". ", ") "} {
			marks += strings.Count(line, mark)
		}
		length += len(line)
		columns = max(columns, strings.Count(line, "|"))
		cells += columns
	}
	return work+marks*length <= maxWork && cells <= maxCells
}
