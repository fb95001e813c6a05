package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/internal/manifest"
	"github.com/toolgen/toolgen/internal/report"
)

func (o *options) config(patterns []string) generator.Config {
	return generator.Config{Patterns: patterns, Tags: o.tags}
}

// load prints the diagnostics. With -json they go to out, which is standard
// error for a command that has other things to print.
func (o *options) load(patterns []string, out *os.File, warnings bool) (*generator.Result, error) {
	for _, pattern := range patterns {
		if !strings.ContainsAny(pattern, `./\`) && !slices.Contains([]string{"all", "work", "tool"}, pattern) && !isModulePath(pattern) {
			return nil, usageError{fmt.Errorf("%q is not a command; for a package in a folder, write ./%s", pattern, pattern)}
		}
	}
	result, err := generator.Load(o.config(patterns))
	if err != nil {
		return nil, err
	}
	shown := result.Diagnostics
	if !warnings {
		shown = slices.DeleteFunc(slices.Clone(shown), isWarning)
	}
	o.report(out, shown)
	if result.Failed() {
		return result, errReported
	}
	return result, nil
}

func isWarning(d generator.Diagnostic) bool { return d.Rule != "" }

// isModulePath reports whether a word is the path of the module in this folder, and so names a package.
func isModulePath(word string) bool {
	text, _ := os.ReadFile("go.mod") // without one, the word is no module's
	return slices.Contains(strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n"), "module "+word)
}

func generate(o *options, patterns []string) error {
	result, err := o.load(patterns, os.Stdout, true)
	if err != nil {
		return err
	}
	if len(result.Changes) == 0 && len(result.Catalogs()) == 0 {
		fmt.Fprintln(os.Stderr, "toolgen: no tools found; mark a function with //toolgen:tool")
	}
	return result.Write()
}

func check(o *options, patterns []string) error {
	result, err := o.load(patterns, os.Stdout, true)
	if result == nil {
		return err
	}
	p := o.printer(os.Stdout)
	for _, change := range result.Changes {
		if !o.json {
			p.Change(change)
			continue
		}
		message := "the file is " + report.State(change) + "; run " + p.Fix(change)
		o.report(os.Stdout, []generator.Diagnostic{{File: change.Path, Message: message}})
	}
	if len(result.Changes) > 0 || o.failOnWarnings && len(result.Diagnostics) > 0 {
		return errReported
	}
	return err
}

func schema(o *options, patterns []string) error {
	if o.typeName != "" {
		text, diagnostics, err := generator.TypeSchema(o.config(patterns), o.typeName, o.target)
		o.report(os.Stderr, diagnostics)
		if err == nil && text == nil {
			err = errReported
		}
		fmt.Print(report.PrintableJSON(string(text)))
		return err
	}
	result, err := o.load(patterns, os.Stderr, false)
	if err != nil {
		return err
	}
	text, err := result.ToolsArray(o.target)
	fmt.Print(report.PrintableJSON(string(text)))
	return err
}

func diff(o *options, files []string) error {
	if len(files) != 2 || files[0] == "-" && files[1] == "-" {
		return usageError{errors.New("diff takes two files, of which one may be -")}
	}
	before, errBefore := readInput(files[0])
	after, errAfter := readInput(files[1])
	if o.removed != "" && errors.Is(errAfter, fs.ErrNotExist) {
		// A package's manifest goes with its last tool.
		after, errAfter = manifest.File{Format: manifest.Format}.Encode()
	}
	if err := errors.Join(errBefore, errAfter); err != nil {
		return err
	}
	found, err := generator.Diff(before, after)
	if err != nil {
		return fmt.Errorf("cannot compare %s with %s: %w", files[0], files[1], err)
	}
	differences := acceptRemovals(found, strings.Split(o.removed, ","))
	if o.json {
		err = printJSON(differences)
	} else {
		err = printDifferences(differences)
	}
	if err == nil && slices.ContainsFunc(differences, difference.fails) {
		return errors.New("what worked before no longer does; undo the breaking changes, raise version= on those tools, " +
			"or name a tool that is gone on purpose with -removed")
	}
	return err
}

type difference struct {
	generator.Difference
	// Accepted says that this is the removal of a tool that -removed names.
	Accepted bool `json:"accepted,omitempty"`
}

func (d difference) fails() bool { return d.Unannounced() && !d.Accepted }

func acceptRemovals(found []generator.Difference, names []string) []difference {
	differences := make([]difference, len(found))
	for i, d := range found {
		name, _, _ := strings.Cut(strings.TrimPrefix(d.Tool, "output "), "@")
		differences[i] = difference{d, d.Path == "" && d.Message == "removed" && slices.Contains(names, name)}
	}
	return differences
}

func printDifferences(differences []difference) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, d := range differences {
		if d.Kind == "breaking" && d.Versioned {
			d.Message += " (the version rose)"
		}
		if d.Accepted {
			d.Message += " (on purpose)"
		}
		printRow(table, d.Kind, strings.TrimSpace(d.Tool+" "+d.Path), d.Message)
	}
	return table.Flush()
}

func readInput(name string) ([]byte, error) {
	if name == "-" {
		return io.ReadAll(os.Stdin)
	}
	return os.ReadFile(name)
}
