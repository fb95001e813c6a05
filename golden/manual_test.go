package golden

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goBlock = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```")
	link    = regexp.MustCompile(`\]\(([^)\s#:]*)(?:#([^)\s]*))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	fenced  = regexp.MustCompile("(?ms)^ *```.*?^ *```")
)

// elision is the line with which a block leaves some of its source out.
const elision = "// …"

// repositoryFiles returns the text of each file with this extension, by its path from the root.
func repositoryFiles(t *testing.T, extension string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(checkout), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path != "." && strings.HasPrefix(entry.Name(), "."), entry.Name() == "testdata", entry.Name() == "node_modules":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case filepath.Ext(path) == extension:
			files[path] = strings.ReplaceAll(read(t, filepath.Join(checkout, path)), "\r\n", "\n")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// withoutLayout drops blank lines and evens out the space within the others.
func withoutLayout(code string) string {
	var kept strings.Builder
	kept.WriteString("\n")
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			kept.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	return kept.String()
}

func isExcerpt(block, source string) bool {
	for part := range strings.SplitSeq(block, elision) {
		part = withoutLayout(part)
		_, rest, found := strings.Cut(source, part)
		if !found {
			return false
		}
		source = "\n" + rest
	}
	return true
}

// TestManualQuotesCodeThatCompiles finds each Go block in a source file of one of the modules, which their tests build.
func TestManualQuotesCodeThatCompiles(t *testing.T) {
	t.Parallel()
	var sources []string
	for _, text := range repositoryFiles(t, ".go") {
		sources = append(sources, withoutLayout(text))
	}
	for page, text := range repositoryFiles(t, ".md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			for _, block := range goBlock.FindAllStringSubmatch(text, -1) {
				isSource := func(source string) bool { return isExcerpt(block[1], source) }
				if !slices.ContainsFunc(sources, isSource) {
					t.Errorf("no Go file has this block of %s; put it in examples/manual:\n%s", page, block[1])
				}
			}
		})
	}
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func anchorOf(title string) string {
	return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages := repositoryFiles(t, ".md")
	for page, text := range pages {
		for _, match := range link.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(page), match[1]))
			}
			if _, err := os.Stat(filepath.Join(checkout, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target)
				continue
			}
			hasAnchor := func(title []string) bool { return anchorOf(title[1]) == anchor }
			if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(pages[target], -1), hasAnchor) {
				t.Errorf("%s links to %s#%s, which is no heading", page, target, anchor)
			}
		}
	}
}
