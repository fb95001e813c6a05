package hybrid

import (
	"testing"

	"github.com/toolgen/toolgen/examples/protobuf/internal/agree"
)

func TestRandomMessages(t *testing.T) { agree.WithProtojson(t, Tools(), "paint", &PaintRequest{}) }
