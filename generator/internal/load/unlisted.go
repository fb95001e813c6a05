package load

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// unlistedDirs returns the folders that a pattern such as ./... covers but the
// go command passes over, because none of their files is built. They may still
// hold annotations or old output.
func unlistedDirs(config Config, known map[string]bool) []string {
	var dirs []string
	for _, pattern := range config.Patterns {
		top, ok := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		if !ok || !strings.HasPrefix(top, ".") && !filepath.IsAbs(top) {
			continue
		}
		if !filepath.IsAbs(top) {
			top = filepath.Join(config.Dir, top)
		}
		ignored := ignoredDirs(top)
		// A folder that cannot be read is the go command's to report.
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
			switch name := filepath.Base(path); {
			case entry == nil:
			case entry.IsDir() && ignored(path):
				return fs.SkipDir
			case entry.IsDir() && path != top && outsideWildcard(path):
				return fs.SkipDir
			case (name == JSONFile || isSource(name)) && !known[filepath.Dir(path)]:
				known[filepath.Dir(path)] = true
				dirs = append(dirs, filepath.Dir(path))
			}
			return nil
		})
	}
	return dirs
}

// outsideWildcard reports whether ./... stops at a folder, whatever files it has.
func outsideWildcard(dir string) bool {
	name := filepath.Base(dir)
	return name == "testdata" || name == "vendor" || hidden(name) || exists(filepath.Join(dir, "go.mod"))
}

// ignoredDirs returns a test for the folders that the go.mod at or above top excludes with "ignore".
func ignoredDirs(top string) func(dir string) bool {
	root := filepath.Clean(top)
	for !exists(filepath.Join(root, "go.mod")) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	// A go.mod that cannot be read is the go command's to report.
	text, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	module, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil {
		return func(string) bool { return false }
	}
	enclosed := func(path string) string { return "/" + strings.Trim(filepath.ToSlash(path), "/") + "/" }
	return func(dir string) bool {
		inside := enclosed(strings.TrimPrefix(filepath.Clean(dir), root))
		return slices.ContainsFunc(module.Ignore, func(ignore *modfile.Ignore) bool {
			if fromRoot, ok := strings.CutPrefix(ignore.Path, "./"); ok {
				return strings.HasPrefix(inside, enclosed(fromRoot))
			}
			return strings.Contains(inside, enclosed(ignore.Path))
		})
	}
}
