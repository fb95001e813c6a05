package anthropictool_test

import (
	"testing"

	"github.com/toolgen/toolgen/runtime/anthropictool"
)

// The saved conversation stands for what users have stored. Never regenerate it.
func TestFrozenConversationResumes(t *testing.T) {
	provider, client, params := serve(t, message("end_turn", `{"type":"text","text":"Done."}`))
	provider.ResumeFrozen(anthropictool.Messages(client, params), "messages")
}
