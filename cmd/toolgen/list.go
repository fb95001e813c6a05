package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/internal/report"
)

func list(o *options, patterns []string) error {
	result, err := o.load(patterns, os.Stderr, false)
	if err != nil {
		return err
	}
	catalogs := result.Catalogs()
	if o.json {
		return printJSON(catalogs)
	}
	if len(catalogs) == 0 {
		fmt.Println("no tools")
	}
	for i, catalog := range catalogs {
		if i > 0 {
			fmt.Println()
		}
		if err := printCatalog(catalog); err != nil {
			return err
		}
	}
	return nil
}

func printCatalog(catalog generator.Catalog) error {
	var targets []string
	for _, limit := range catalog.Total.Limits {
		targets = append(targets, limit.Target)
	}
	targets = slices.Compact(targets)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(name, handler, parameters string, cost generator.Cost) {
		cells := []string{name, handler, parameters, strconv.Itoa(cost.SchemaBytes), strconv.Itoa(cost.Tokens)}
		for _, target := range targets {
			cells = append(cells, limitsCell(cost.Limits, target))
		}
		printRow(table, cells...)
	}
	fmt.Println(report.Printable(catalog.Package))
	header := []string{"TOOL", "HANDLER", "PARAMETERS", "BYTES", "TOKENS"}
	for _, target := range targets {
		header = append(header, strings.ToUpper(target))
	}
	printRow(table, header...)
	for _, tool := range catalog.Tools {
		row(label(tool), tool.Handler, parametersCell(tool.Parameters), tool.Cost)
	}
	row("total", "", "", catalog.Total)
	return table.Flush()
}

func label(tool generator.Summary) string {
	name := tool.Name
	if tool.Group != "" {
		name = tool.Group + "/" + name
	}
	if tool.Version != "1" {
		name += "@" + tool.Version
	}
	if tool.Output {
		name += " (output)"
	}
	if !tool.Strict {
		name += " (not strict)"
	}
	return name
}

func parametersCell(names []string) string {
	const mostShown = 4
	switch {
	case len(names) == 0:
		return "-"
	case len(names) > mostShown:
		return fmt.Sprintf("%s +%d", strings.Join(names[:mostShown-1], ", "), len(names)-mostShown+1)
	}
	return strings.Join(names, ", ")
}

// limitsCell leaves out the counts of characters while they are under half their limits.
func limitsCell(limits []generator.Limit, target string) string {
	var parts []string
	for _, l := range limits {
		isNoise := strings.HasPrefix(l.Name, "characters") && 2*l.Used < l.Limit
		if l.Target == target && l.Used > 0 && !isNoise {
			parts = append(parts, fmt.Sprintf("%d/%d %s", l.Used, l.Limit, l.Name))
		}
	}
	if parts == nil {
		return "-"
	}
	return strings.Join(parts, ", ")
}
