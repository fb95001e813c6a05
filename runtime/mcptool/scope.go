package mcptool

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// callerScope names who is calling, or is empty if the transport does not say.
// Stored keys are made from it. The prefixes keep one kind of name from passing for another.
func callerScope(request *mcp.CallToolRequest) string {
	if extra := request.Extra; extra != nil && extra.TokenInfo != nil {
		if extra.TokenInfo.UserID != "" {
			return "mcp:user:" + extra.TokenInfo.UserID
		}
		// The scheme's case and the spacing may vary for one token.
		if words := strings.Fields(extra.Header.Get("Authorization")); len(words) == 2 {
			return fmt.Sprintf("mcp:token:%x", sha256.Sum256([]byte(words[1])))
		}
	}
	if id := request.Session.ID(); id != "" {
		return "mcp:session:" + id
	}
	return ""
}
