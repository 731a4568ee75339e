package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"aide/pkg/markdown"
	"aide/pkg/store"
	"aide/pkg/text"
)

// Usage draws the sums of a period, and those of every month.
func Usage(page *Page, period string, sums []store.Sum) {
	if len(sums) == 0 {
		page.Line("No request has been recorded yet.", "Dim")
		return
	}
	facets := map[string][]store.Sum{}
	for _, sum := range sums {
		facets[sum.Facet] = append(facets[sum.Facet], sum)
	}
	var total store.Sum
	for _, day := range facets["day"] {
		total.Requests, total.Unpriced = total.Requests+day.Requests, total.Unpriced+day.Unpriced
		total.Input, total.Cached = total.Input+day.Input, total.Cached+day.Cached
		total.Cost, total.Saved = total.Cost+day.Cost, total.Saved+day.Saved
	}
	page.Line(fmt.Sprintf("%s: %s, cost %s", period, text.Count(total.Requests, "request"), Cost(total.Cost, total.Unpriced > 0)), "Heading")
	if total.Cached > 0 {
		page.Line(fmt.Sprintf("Caching served %d%% of the input, and saved %s.", total.Cached*100/max(total.Input, 1), Cost(total.Saved, false)), "")
	}
	if total.Unpriced > 0 {
		page.Line("No price is known for "+text.Count(total.Unpriced, "request")+"; set the provider's `price`.", "Dim")
	}
	chart(page, facets["day"], total.Cost > 0)
	for _, facet := range [][2]string{{"model", "Model"}, {"project", "Project"}, {"op", "Operation"}} {
		rows := facets[facet[0]]
		slices.SortStableFunc(rows, func(a, b store.Sum) int { return cmp.Or(cmp.Compare(b.Cost, a.Cost), b.Input-a.Input) })
		table(page, facet[1], rows)
	}
	slices.Reverse(facets["month"])
	table(page, "Month", facets["month"])
}

func table(page *Page, title string, rows []store.Sum) {
	if len(rows) == 0 {
		return
	}
	const layout, nameWidth = "%-30s %6s %7s %7s %7s  %s", 30
	page.Gap()
	page.Line(fmt.Sprintf(layout, title, "calls", "input", "cached", "output", "cost"), "Heading")
	for _, row := range rows {
		name := []rune(text.Visible(cmp.Or(row.Name, "(none)")))
		if len(name) > nameWidth {
			name = append([]rune("…"), name[len(name)-nameWidth+1:]...)
		}
		page.Line(fmt.Sprintf(layout, string(name), fmt.Sprint(row.Requests),
			Tokens(row.Input), Tokens(row.Cached), Tokens(row.Output), Cost(row.Cost, row.Unpriced > 0)), "")
	}
}

// chart draws the latest days by cost, or by tokens where nothing had one.
func chart(page *Page, days []store.Sum, byCost bool) {
	const width, mostDays = 30, 31
	days = days[max(len(days)-mostDays, 0):]
	size := func(day store.Sum) float64 {
		if byCost {
			return day.Cost
		}
		return float64(day.Input + day.Output)
	}
	most := math.SmallestNonzeroFloat64
	for _, day := range days {
		most = max(most, size(day))
	}
	page.Gap()
	for _, day := range days {
		cells := int(math.Ceil(size(day) / most * width))
		bar := strings.Repeat("█", cells) + strings.Repeat(" ", width-cells)
		line := fmt.Sprintf("%s %s %7s  %s", day.Name, bar, Tokens(day.Input+day.Output), Cost(day.Cost, day.Unpriced > 0))
		page.Marked(line, markdown.Marks("").With(len(day.Name)+1, len(day.Name)+1+len(bar), "Bullet"))
	}
}
