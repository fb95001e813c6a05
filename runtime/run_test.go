package runtime_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

func TestTheCallersDeadlineIsNotBlamedOnTheTool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		result := gauge(func(ctx context.Context) (any, error) { return nil, slowBank(ctx) }).Call(ctx, gaugeCall)
		equal(t, result.Code(), runtime.CodeTimeout)
		contains(t, result.Text(), "Time ran out while the tool ran")
	})
}
