package wire_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/toolgen/toolgen/runtime/wire"
)

type message interface{ text() string }

type note struct{ body string }

func (n *note) text() string { return n.body }

type annotated struct {
	*note
	Extra int
}

type ownList []*note

func (ownList) MarshalText() ([]byte, error) { return []byte("own"), nil }

var prepare = wire.SendMessages(func(m message) ([]byte, error) {
	if m.text() == "" {
		return nil, errors.New("empty")
	}
	return []byte(`{ "body":  "` + m.text() + `" }`), nil
}, wire.Binding{}).Prepare

func TestMessagesAreReplacedInCollections(t *testing.T) {
	a := &note{"a"}
	for want, value := range map[string]any{
		`{"body":"a"}`:                 a,
		`null`:                         (*note)(nil),
		`[{"body":"a"},null]`:          []*note{a, nil},
		`{"1":[{"body":"a"}]}`:         map[int][1]*note{1: {a}},
		`{"a":{"body":"a"},"b":null}`:  map[string]any{"a": a, "b": nil},
		`[1,"eA==",{"body":"a"},null]`: []any{1, []byte("x"), a, []*note(nil)},
		`{"Extra":1}`:                  &annotated{a, 1},
		`"own"`:                        ownList{a},
	} {
		prepared, err := prepare(value)
		got, _ := json.Marshal(prepared)
		if err != nil || string(got) != want {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
}

func TestResultThatCannotBeWrittenIsAnError(t *testing.T) {
	cycle := map[string]any{}
	cycle["left"], cycle["right"] = cycle, cycle
	for i, value := range []any{cycle, []*note{{}}} {
		if _, err := prepare(value); err == nil {
			t.Errorf("value %d was accepted", i)
		}
	}
}
