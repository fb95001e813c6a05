package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func TestAGroupPromisesOnlyWhatAllItsToolsDo(t *testing.T) {
	safe := runtime.Spec{Name: "read", Group: "files", Strict: true, ReadOnly: true, Idempotent: true}
	alsoSafe := safe
	alsoSafe.Name = "list"
	risky := runtime.Spec{Name: "wipe", Group: "files", Destructive: true, Serial: true}
	for _, test := range []struct {
		first, second runtime.Spec
		isSafe        bool
	}{{safe, alsoSafe, true}, {safe, risky, false}, {risky, safe, false}} {
		group := merge(t, handWritten(t, test.first), handWritten(t, test.second)).Specs()[0]
		equal(t, group.Strict, test.isSafe)
		equal(t, group.ReadOnly, test.isSafe)
		equal(t, group.Idempotent, test.isSafe)
		equal(t, group.Destructive, !test.isSafe)
		equal(t, group.Serial, !test.isSafe)
	}
}

func TestAGroupedToolFailsUnderItsOwnOptions(t *testing.T) {
	spec := runtime.Spec{Name: "wipe", Group: "files", Parameters: []byte(`{"type":"object"}`)}
	wipe, err := runtime.New(spec, func(context.Context, json.RawMessage) (any, error) { return nil, errors.New("private cause") })
	if err != nil {
		t.Fatal(err)
	}
	read := handWritten(t, runtime.Spec{Name: "read", Group: "files"}).With(runtime.ExposeErrors())
	result := call(t, merge(t, read, wipe).With(quiet), "files", `{"request":{"action":"wipe","arguments":{}}}`)
	equal(t, result.Code(), runtime.CodeInternal)
	lacks(t, result.Text(), "private cause")
}

func TestNamingAGroupKeepsItsTools(t *testing.T) {
	tools := merge(t, eraser, handWritten(t, runtime.Spec{Name: "read", Group: "files"}))
	equal(t, names(tools.Named("files")), "files")
}
