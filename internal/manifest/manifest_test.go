package manifest

import (
	"bytes"
	"os"
	"testing"
)

func TestAFileIsWrittenAsItWasRead(t *testing.T) {
	text, err := os.ReadFile("../../runtime/internal/fixture/tools_gen.json")
	if err != nil {
		t.Fatal(err)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	file, err := Decode(append([]byte("\ufeff"), text...))
	if err != nil {
		t.Fatal(err)
	}
	if first := file.Tools[0]; first.Version != "1" || bytes.Contains(first.Parameters, []byte("\n")) {
		t.Errorf("want the first version and a compact schema, got %q and %s", first.Version, first.Parameters)
	}
	if written, err := file.Encode(); err != nil || !bytes.Equal(written, text) {
		t.Errorf("got %v and\n%s", err, written)
	}
}
