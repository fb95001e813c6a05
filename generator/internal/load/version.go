package load

import (
	"context"
	"fmt"
	"go/version"
	"os/exec"
	"runtime"
	"strings"
	"sync"
)

// VersionHint is what to add to a message about source that could not be
// understood, if the go command is newer than the parser in this binary.
func VersionHint() string { return versionHint() }

var versionHint = sync.OnceValue(func() string {
	out, err := exec.CommandContext(context.Background(), "go", "env", "GOVERSION").Output()
	installed := strings.TrimSpace(string(out))
	if err != nil || version.Compare(version.Lang(installed), version.Lang(runtime.Version())) <= 0 {
		return ""
	}
	return fmt.Sprintf(`, or, since toolgen was built with %s and this is %s, run it as "go tool toolgen"`, runtime.Version(), installed)
})
