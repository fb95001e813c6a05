// Package agree holds a tool's decoder to protojson, on seeded random messages.
package agree

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/toolgen/toolgen/runtime"
)

const rounds = 300

// WithProtojson sends the tool what protojson writes for random messages of kind's type, with repairs off.
func WithProtojson(t *testing.T, tools *runtime.Toolset, name string, kind proto.Message) {
	t.Helper()
	tools = tools.With(runtime.Exact())
	for seed := range uint64(rounds) {
		sent := kind.ProtoReflect().New()
		filler{rand.New(rand.NewPCG(seed, 0))}.fill(sent, 0)
		text, err := protojson.MarshalOptions{UseProtoNames: true, EmitUnpopulated: seed%2 == 0}.Marshal(sent.Interface())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		text = withoutNulls(t, text)
		want := kind.ProtoReflect().New().Interface()
		if err := protojson.Unmarshal(text, want); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		got, err := tools.Parse(runtime.Call{Name: name, Arguments: string(text)})
		if err != nil {
			t.Fatalf("seed %d: %s was refused: %v", seed, text, err)
		}
		if !proto.Equal(got.(proto.Message), want) {
			t.Fatalf("seed %d: %s\n got %v\nwant %v", seed, text, got, want)
		}
	}
}

// withoutNulls drops the outermost nulls. A tool reads one as not given, even where protojson would make a Value of it.
func withoutNulls(t *testing.T, text []byte) []byte {
	t.Helper()
	var members map[string]json.RawMessage
	if err := json.Unmarshal(text, &members); err != nil {
		t.Fatal(err)
	}
	for key, value := range members {
		if string(value) == "null" {
			delete(members, key)
		}
	}
	text, err := json.Marshal(members)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
