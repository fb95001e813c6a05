package geminitool_test

import (
	"testing"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime/geminitool"
)

// The saved conversation stands for what users have stored. Never regenerate it.
func TestFrozenConversationResumes(t *testing.T) {
	provider, client := serve(t, candidate("STOP", `{"text":"Done."}`))
	provider.ResumeFrozen(geminitool.GenerateContent(client, "m", new([]*genai.Content), nil), "content")
}
