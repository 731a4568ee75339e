package text

import "fmt"

// Unified renders edits as the hunks of a unified diff, with that many lines of context.
func Unified(before []string, edits []Edit, context int) []string {
	return UnifiedFrom(before, edits, context, 0)
}

// UnifiedFrom is Unified for edits that follow others, which added shift lines.
func UnifiedFrom(before []string, edits []Edit, context, shift int) []string {
	var out []string
	for len(edits) > 0 {
		count := 1
		for count < len(edits) && edits[count].Start-edits[count-1].End <= 2*context {
			count++
		}
		start, end := max(edits[0].Start-context, 0), min(edits[count-1].End+context, len(before))
		var body []string
		write := func(sign string, lines []string) {
			for _, line := range lines {
				body = append(body, sign+line)
			}
		}
		next, growth := start, 0
		for _, edit := range edits[:count] {
			write(" ", before[next:edit.Start])
			write("-", before[edit.Start:edit.End])
			write("+", edit.Lines)
			next, growth = edit.End, growth+edit.Growth()
		}
		write(" ", before[next:end])
		header := fmt.Sprintf("@@ -%s +%s @@", extent(start, end-start), extent(start+shift, end-start+growth))
		out = append(append(out, header), body...)
		edits, shift = edits[count:], shift+growth
	}
	return out
}

// extent names the line before it when it is empty, as the format has it.
func extent(start, count int) string {
	return fmt.Sprintf("%d,%d", start+min(count, 1), count)
}
