package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionOf(t *testing.T) {
	devel := debug.Module{Version: "(devel)"}
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "0a1b2c"}
	for want, info := range map[string]debug.BuildInfo{
		"v1.2.3":       {Main: debug.Module{Version: "v1.2.3"}, Settings: []debug.BuildSetting{revision}},
		"v1.2.4":       {Main: debug.Module{Version: "v1.2.3", Replace: &debug.Module{Version: "v1.2.4"}}},
		"(devel)":      {Main: debug.Module{Version: "v1.2.3", Replace: &devel}},
		"0a1b2c":       {Main: devel, Settings: []debug.BuildSetting{revision, {Key: "vcs.modified", Value: "false"}}},
		"0a1b2c+dirty": {Main: devel, Settings: []debug.BuildSetting{revision, {Key: "vcs.modified", Value: "true"}}},
	} {
		if got := versionOf(&info); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
