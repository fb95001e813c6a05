package runtimetest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/provider"
	"github.com/toolgen/toolgen/runtime"
)

const (
	maxLogLine = 16 << 20
	// maxLogGroups is how deep in slog groups a record is looked for.
	maxLogGroups = 16
	// loggedArgumentBytes is where the runtime cuts a record's arguments.
	loggedArgumentBytes = 4 << 10
	callMessage         = `"tool call"`
)

// loggedCall is a record from runtime.Logger.
type loggedCall struct {
	tool, version, group, target, arguments string
	outcome, failure, stack                 string
	// redacted is nil if the record does not say, as those of the first release do not.
	redacted *bool
}

// wasAccepted reports whether the call got past validation, whatever became of it then.
func (c loggedCall) wasAccepted() bool {
	switch runtime.Code(c.outcome) {
	case runtime.CodeInvalidArgs, runtime.CodeUnknownTool:
		return false
	case runtime.CodeTimeout, runtime.CodeCanceled:
		return !strings.Contains(c.failure, "while the arguments were read")
	case runtime.CodeInternal:
		return !strings.Contains(c.stack, "/runtime/wire.Decode")
	default:
		return true
	}
}

func (c loggedCall) isCut() bool {
	return len(c.arguments) >= loggedArgumentBytes && strings.HasSuffix(c.arguments, "…")
}

// isRedacted goes by whether the tool has secrets today only if the record leaves it open.
func (c loggedCall) isRedacted(hasSecrets bool) bool {
	if c.redacted != nil {
		return *c.redacted
	}
	return c.arguments == "[redacted]" || hasSecrets && strings.Contains(c.arguments, `"[redacted]"`)
}

// eachLine gives visit the first maxLogLine bytes of every line, in a buffer that it reuses.
func eachLine(ctx context.Context, log io.Reader, visit func(number int, line []byte)) error {
	reader := bufio.NewReader(log)
	var line []byte
	for number := 1; ; {
		piece, err := reader.ReadSlice('\n')
		line = append(line, piece[:min(len(piece), maxLogLine-len(line))]...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case number == 1 && (bytes.HasPrefix(line, []byte("\xff\xfe")) || bytes.HasPrefix(line, []byte("\xfe\xff"))):
			return errors.New("it is in UTF-16; save it as UTF-8")
		}
		// Files that were joined have a BOM each.
		visit(number, bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))))
		if err != nil || ctx.Err() != nil {
			return ctx.Err()
		}
		line = line[:0]
		number++
	}
}

type logAttrs map[string]json.RawMessage

// readCall returns nil for a line about something else. A broken line that may have been a call is not readable.
func readCall(line []byte) (_ *loggedCall, readable bool) {
	if !bytes.Contains(line, []byte(callMessage)) {
		return nil, !bytes.HasPrefix(line, []byte(`{"`)) || len(line) >= maxLogLine || json.Valid(line)
	}
	var attrs logAttrs
	if json.Unmarshal(line, &attrs) != nil {
		return nil, false
	}
	if string(attrs["msg"]) != callMessage && string(attrs["message"]) != callMessage {
		return nil, true
	}
	attrs = attrs.ofCall(maxLogGroups)
	var c loggedCall
	for key, into := range map[string]any{
		"tool": &c.tool, "version": &c.version, "tool_group": &c.group, "tool_target": &c.target,
		"arguments": &c.arguments, "arguments_redacted": &c.redacted, "outcome": &c.outcome,
	} {
		if attrs[key] != nil && json.Unmarshal(attrs[key], into) != nil {
			return nil, false
		}
	}
	if c.outcome == "" || c.target != "" && provider.Lookup(c.target) == nil {
		return nil, false
	}
	c.failure, c.stack = string(attrs["error"]), string(attrs["stack"])
	return &c, true
}

// ofCall returns the slog group that holds a call's attributes, or nil.
func (a logAttrs) ofCall(depth int) logAttrs {
	if a["tool"] != nil && a["arguments"] != nil && a["outcome"] != nil {
		return a
	}
	for _, key := range slices.Sorted(maps.Keys(a)) {
		var group logAttrs
		if depth == 0 || json.Unmarshal(a[key], &group) != nil {
			continue
		}
		if found := group.ofCall(depth - 1); found != nil {
			return found
		}
	}
	return nil
}
