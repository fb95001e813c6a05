package main

import (
	"errors"
	"fmt"
	"runtime/debug"
)

func printVersion(_ *options, operands []string) error {
	if len(operands) > 0 {
		return usageError{errors.New("version takes no arguments; write ./version for a package of that name")}
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return errors.New("this binary was built without a record of its version")
	}
	fmt.Println("toolgen", versionOf(info), info.GoVersion)
	return nil
}

// versionOf returns the module's version, or else the revision that it was built from.
func versionOf(info *debug.BuildInfo) string {
	const unreleased = "(devel)"
	module := &info.Main
	if module.Replace != nil {
		// The version that go.mod requires is then not the code that runs.
		module = module.Replace
	}
	if module.Version != "" && module.Version != unreleased {
		return module.Version
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	revision := settings["vcs.revision"]
	switch {
	case revision == "":
		return unreleased
	case settings["vcs.modified"] == "true":
		return revision + "+dirty"
	}
	return revision
}
