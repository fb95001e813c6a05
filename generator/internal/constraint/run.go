package constraint

import (
	"encoding/json"
	"time"

	"github.com/toolgen/toolgen/runtime/wire"
)

// A runner calls a check of package wire on a decoded value.
type runner func(c wire.Checker, value any, check Check)

// with runs a check that takes one argument, if the value is a V.
func with[V, A any](f func(wire.Checker, V, A)) runner {
	return func(c wire.Checker, value any, check Check) {
		if v, ok := value.(V); ok {
			f(c, v, parse[A](check.Values[0]))
		}
	}
}

// withAll is like with, for a check that takes each of a list's values.
func withAll[V any](f func(wire.Checker, V, ...V)) runner {
	return func(c wire.Checker, value any, check Check) {
		v, ok := value.(V)
		if !ok {
			return
		}
		var members []V
		for _, member := range check.Values {
			members = append(members, parse[V](member))
		}
		f(c, v, members...)
	}
}

// alone is like with, for a check that takes no argument.
func alone[V any](f func(wire.Checker, V)) runner {
	return func(c wire.Checker, value any, _ Check) {
		if v, ok := value.(V); ok {
			f(c, v)
		}
	}
}

// either joins the instances of a generic check. Only the one for the value's type acts.
func either(instances ...runner) runner {
	return func(c wire.Checker, value any, check Check) {
		for _, run := range instances {
			run(c, value, check)
		}
	}
}

func match(c wire.Checker, value any, check Check) {
	if s, ok := value.(string); ok {
		wire.Match(c, s, &wire.Pattern{Text: check.Values[0], Go: check.goPattern})
	}
}

// parse takes text that the model has already checked, and so cannot fail.
func parse[T any](text string) T {
	var value T
	switch into := any(&value).(type) {
	case *string:
		*into = text
	case *time.Duration:
		*into, _ = time.ParseDuration(text)
	default:
		_ = json.Unmarshal([]byte(text), into)
	}
	return value
}
