package golden

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestWrappersFormsAndNamesGivePartialValues(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"forms", "enum_names"} {
		archive, err := txtar.ParseFile("testdata/types/" + script + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		archive.Files = append(archive.Files,
			txtar.File{Name: "go.mod", Data: []byte(userModule())},
			txtar.File{Name: filepath.Join("follower", "main.go"), Data: []byte(read(t, "testdata/follower.go"))})
		dir := t.TempDir()
		if err := txtar.Write(archive, dir); err != nil {
			t.Fatal(err)
		}
		out := shell(t, dir, []string{"GOPROXY=off"}, `"$TOOLGEN" && go run ./follower`)
		if !strings.Contains(out, "shown by half way: true") {
			t.Errorf("%s: %s", script, out)
		}
	}
}
