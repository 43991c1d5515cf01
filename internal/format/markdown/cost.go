package markdown

import "strings"

const (
	maxSource    = 256 << 10
	maxLinkBytes = 1 << 20
	// maxCells includes the empty cells that the parser adds to a table's short rows.
	maxCells = 100_000
	// maxWork bounds the parser's worst case: each markup character makes it read its whole paragraph again.
	maxWork = 50_000_000
)

// withinLimits checks an upper estimate of the parser's time and memory, made in one pass.
func withinLimits(source string) bool {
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
