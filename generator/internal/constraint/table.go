package constraint

import (
	"time"

	"github.com/toolgen/toolgen/annotations"
	"github.com/toolgen/toolgen/internal/provider"
	"github.com/toolgen/toolgen/runtime/wire"
)

// Enum names the one keyword that a type may bring with it, and a tag then narrow.
const Enum = "enum"

// Keywords is the table, in the order in which checks run and sentences are written.
var Keywords = []*Keyword{
	{
		Name: "minimum", Sentence: "At least _.", Tightens: WhenRaised,
		Slot: number(func(r *annotations.Rules) *string { return &r.Minimum }),
		calls: []Call{{on: Integer | Float | Duration, Func: "Min", run: either(
			with(wire.Min[int64]), with(wire.Min[uint64]), with(wire.Min[float32]), with(wire.Min[float64]),
			with(wire.Min[time.Duration]),
		)}},
	},
	{
		Name: "exclusiveMinimum", Sentence: "Greater than _.", Tightens: WhenRaised, Exclusive: true, Like: "minimum",
		Slot: number(func(r *annotations.Rules) *string { return &r.ExclusiveMinimum }),
		calls: []Call{{on: Integer | Float | Duration, Func: "Above", run: either(
			with(wire.Above[int64]), with(wire.Above[uint64]), with(wire.Above[float32]), with(wire.Above[float64]),
			with(wire.Above[time.Duration]),
		)}},
	},
	{
		Name: "maximum", Sentence: "At most _.", Tightens: WhenLowered,
		Slot: number(func(r *annotations.Rules) *string { return &r.Maximum }),
		calls: []Call{{on: Integer | Float | Duration, Func: "Max", run: either(
			with(wire.Max[int64]), with(wire.Max[uint64]), with(wire.Max[float32]), with(wire.Max[float64]),
			with(wire.Max[time.Duration]),
		)}},
	},
	{
		Name: "exclusiveMaximum", Sentence: "Less than _.", Tightens: WhenLowered, Exclusive: true, Like: "maximum",
		Slot: number(func(r *annotations.Rules) *string { return &r.ExclusiveMaximum }),
		calls: []Call{{on: Integer | Float | Duration, Func: "Below", run: either(
			with(wire.Below[int64]), with(wire.Below[uint64]), with(wire.Below[float32]), with(wire.Below[float64]),
			with(wire.Below[time.Duration]),
		)}},
	},
	{
		Name: "multipleOf", Sentence: "A multiple of _.", Tightens: UnlessDivisor,
		Slot: number(func(r *annotations.Rules) *string { return &r.MultipleOf }),
		calls: []Call{
			{on: Integer, Func: "MultipleOf", run: either(with(wire.MultipleOf[int64]), with(wire.MultipleOf[uint64]))},
			{on: Float, Func: "DecimalMultipleOf", Argument: AsStrings, run: either(
				with(wire.DecimalMultipleOf[float32]), with(wire.DecimalMultipleOf[float64]),
			)},
		},
	},
	{
		Name: Enum, Sentence: provider.EnumSentence, Tightens: WhenMemberIsLost,
		Slot: list(func(r *annotations.Rules) *[]string { return &r.Enum }),
		calls: []Call{
			{on: String},
			{on: Integer | Float, Func: "OneOf", run: either(
				withAll(wire.OneOf[int64]), withAll(wire.OneOf[uint64]), withAll(wire.OneOf[float32]), withAll(wire.OneOf[float64]),
			)},
		},
	},
	{
		Name: "minLength", Sentence: "At least _ character(s).", Tightens: WhenRaised,
		Slot:  count(func(r *annotations.Rules) **int { return &r.MinLength }),
		calls: []Call{{on: String, Func: "MinLength", run: with(wire.MinLength[string])}},
	},
	{
		Name: "maxLength", Sentence: "At most _ character(s).", Tightens: WhenLowered,
		Slot:  count(func(r *annotations.Rules) **int { return &r.MaxLength }),
		calls: []Call{{on: String, Func: "MaxLength", run: with(wire.MaxLength[string])}},
	},
	{
		Name: "pattern", Sentence: "Must match `_`.", Tightens: WhenChanged,
		Slot:  pattern(),
		calls: []Call{{on: String, Func: "Match", Argument: AsPattern, run: match}},
	},
	{
		Name: "format", Sentence: "Format: _.", Tightens: WhenChanged,
		Slot:  text(func(r *annotations.Rules) *string { return &r.Format }),
		calls: []Call{{on: String, Func: "Format", Argument: AsStrings, run: with(wire.Format[string])}},
	},
	{
		Name: "minItems", Sentence: "At least _ item(s).", Tightens: WhenRaised,
		Slot:  count(func(r *annotations.Rules) **int { return &r.MinItems }),
		calls: []Call{{on: Slice, Func: "MinItems", run: with(wire.MinItems[[]any])}},
	},
	{
		Name: "maxItems", Sentence: "At most _ item(s).", Tightens: WhenLowered,
		Slot:  count(func(r *annotations.Rules) **int { return &r.MaxItems }),
		calls: []Call{{on: Slice, Func: "MaxItems", run: with(wire.MaxItems[[]any])}},
	},
	{
		Name: "minProperties", Sentence: "At least _ key(s).", Tightens: WhenRaised, Like: "minItems",
		Slot:  count(func(r *annotations.Rules) **int { return &r.MinProperties }),
		calls: []Call{{on: Map, Func: "MinProperties", run: with(wire.MinProperties[map[string]any])}},
	},
	{
		Name: "maxProperties", Sentence: "At most _ key(s).", Tightens: WhenLowered, Like: "maxItems",
		Slot:  count(func(r *annotations.Rules) **int { return &r.MaxProperties }),
		calls: []Call{{on: Map, Func: "MaxProperties", run: with(wire.MaxProperties[map[string]any])}},
	},
	{
		Name: "uniqueItems", Sentence: "No item may repeat.", Tightens: WhenChanged,
		Slot: flag(func(r *annotations.Rules) *bool { return &r.UniqueItems }),
		calls: []Call{
			{on: ScalarSlice | ScalarArray, Func: "Unique", Argument: NotPassed, run: alone(wire.Unique[[]any])},
			{on: OtherSlice | OtherArray, Func: "UniqueValues", Argument: NotPassed, run: alone(wire.UniqueValues[[]any])},
		},
	},
	{
		// It has no sentence, since the model words each rule as a hint.
		Name: Tagged, WordsOnly: true, Tightens: WhenRuleIsGained,
		Slot:  text(func(r *annotations.Rules) *string { return &r.Validate }),
		calls: []Call{{onAll: true, Func: "Meets", Argument: AsStrings, run: meets}},
	},
}
