package model

import "go/types"

// Validator is the signature of a type's Validate method.
type Validator int

// The signatures that generated code calls.
const (
	NoValidator      Validator = iota
	PlainValidator             // Validate() error
	ContextValidator           // Validate(context.Context) error
)

// Hook is a Validate method that runs for a struct.
type Hook struct {
	// Path selects the embedded struct that has the method. It is empty for the struct's own.
	Path      []Step
	Validator Validator
}

// validatorOf reports whether t itself declares the hook, and how. An interface's is run by its variants.
func (b *builder) validatorOf(t types.Type, at site) Validator {
	function, from := method(t, "Validate")
	if function == nil || from >= 0 || types.IsInterface(t) {
		return NoValidator
	}
	validator := asValidator(function)
	if validator == NoValidator {
		b.note(at, RuleUnenforced, "%s.Validate is not called, because it is not a func() error or a func(context.Context) error; "+
			"change its signature if it should be", b.spell(t))
	}
	return validator
}

func asValidator(function *types.Func) Validator {
	switch params := function.Signature().Params(); {
	case returnsOnlyError(function):
		return PlainValidator
	case params.Len() == 1 && isNamed(params.At(0).Type(), "context", "Context") && returnsOnlyError(function, params.At(0).Type()):
		return ContextValidator
	}
	return NoValidator
}
