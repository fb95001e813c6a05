package generator

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/toolgen/toolgen/generator/internal/diag"
	"github.com/toolgen/toolgen/generator/internal/emit"
	"github.com/toolgen/toolgen/generator/internal/load"
	"github.com/toolgen/toolgen/internal/manifest"
)

// Change is a generated file that is not as it should be.
type Change struct {
	Path string
	// Old is nil for a missing file, and has plain line endings. New is nil for an orphan.
	Old, New []byte
}

// output is what one folder should hold. It is empty for a package without tools.
type output struct{ code, manifest []byte }

var (
	headerLine = regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(emit.Header) + `$`)
	// manifestStart reads only the first keys, so that a manifest that was cut short, or has conflict markers, is still known as ours.
	manifestStart = regexp.MustCompile(`^\s*\{\s*"format":\s*([0-9]+),\s*("targets":\s*\[[^\]]*\],\s*)?"tools":`)
	formatNumber  = regexp.MustCompile(`^\s*\{\s*"format":\s*([0-9]+)`)
)

// plan compares a folder with what it should hold. It leaves alone what toolgen did not write.
func plan(dir string, wanted output, diags *diag.List) []Change {
	code := Change{Path: filepath.Join(dir, load.GoFile), New: wanted.code}
	jsonFile := Change{Path: filepath.Join(dir, load.JSONFile), New: wanted.manifest}
	code.Old = read(code.Path, diags)
	jsonFile.Old = read(jsonFile.Path, diags)
	codeIsOurs := headerLine.Match(code.Old)
	jsonIsOurs := codeIsOurs || manifestStart.Match(jsonFile.Old)
	if jsonIsOurs {
		refuseLaterFormat(jsonFile, diags)
	}
	var changes []Change
	if shouldMake(jsonFile, jsonIsOurs, diags) {
		changes = append(changes, jsonFile)
	}
	if shouldMake(code, codeIsOurs, diags) {
		changes = append(changes, code)
	}
	return changes
}

func refuseLaterFormat(file Change, diags *diag.List) {
	match := formatNumber.FindSubmatch(file.Old)
	if match == nil {
		return
	}
	if format, _ := strconv.Atoi(string(match[1])); format > manifest.Format {
		message := fmt.Sprintf("it has format %d, and this toolgen writes %d; update toolgen", format, manifest.Format)
		diags.ErrorAt(token.Position{Filename: file.Path}, message)
	}
}

// shouldMake says whether a change is both needed and safe, and reports a file of the user's that is in the way.
func shouldMake(change Change, isOurs bool, diags *diag.List) bool {
	exists, isWanted := change.Old != nil, change.New != nil
	isBlank := len(bytes.TrimSpace(change.Old)) == 0
	switch {
	case exists == isWanted && bytes.Equal(change.Old, change.New):
		return false
	case isOurs, isWanted && isBlank:
		return true
	case isWanted:
		start := token.Position{Filename: change.Path, Line: 1, Column: 1}
		diags.ErrorAt(start, "toolgen did not write this file, and will not replace it; rename or delete it")
	}
	return false
}

// read returns nil for a missing file, and undoes what a checkout or an editor may have done to one.
func read(path string, diags *diag.List) []byte {
	text, err := os.ReadFile(path)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			diags.ErrorAt(token.Position{Filename: path}, errors.Unwrap(err).Error()+"; make it a readable file, or delete it")
		}
		return nil
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if len(text) == 0 {
		return []byte{} // empty, which is not missing
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// Write makes the changes, unless the result has errors. Every file is written
// beside its place first, so that a failure to write leaves all as they were.
func (r *Result) Write() error {
	if r.Failed() {
		return errors.New("nothing is written while there are errors")
	}
	staged := make([]string, len(r.Changes))
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // gone already, unless something failed
		}
	}()
	for i, change := range r.Changes {
		if change.New == nil {
			continue
		}
		var err error
		staged[i], err = stage(change)
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", change.Path, err)
		}
	}
	var errs []error
	for i, change := range r.Changes {
		if change.New == nil {
			errs = append(errs, os.Remove(change.Path))
		} else {
			errs = append(errs, install(staged[i], change))
		}
	}
	for _, dir := range r.dirs {
		removeLeftovers(dir)
	}
	return errors.Join(errs...)
}

// install moves a staged file into place. Another run may have taken it for a leftover, and it is then staged anew.
func install(staged string, change Change) error {
	const attempts = 10
	err := os.Rename(staged, change.Path)
	for i := 0; i < attempts && errors.Is(err, fs.ErrNotExist); i++ {
		staged, err = stage(change)
		if err == nil {
			err = os.Rename(staged, change.Path)
		}
		_ = os.Remove(staged) // gone already, unless something failed
	}
	return err
}

// The go command ignores a name that starts with a dot.
const stagedPrefix = ".toolgen-"

var stagedName = regexp.MustCompile(`^` + regexp.QuoteMeta(stagedPrefix) + `[0-9]+$`)

// removeLeftovers removes what a killed run had staged. What cannot be removed does no harm.
func removeLeftovers(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() && stagedName.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func stage(change Change) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(change.Path), stagedPrefix+"*")
	if err != nil {
		return "", err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(change.Path); err == nil {
		mode = info.Mode().Perm()
	}
	_, err = file.Write(change.New)
	return file.Name(), errors.Join(err, file.Chmod(mode), file.Close())
}
