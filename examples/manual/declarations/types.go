package declarations

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Finish is the surface of a sign.
type Finish string

// These are the finishes on offer.
const (
	Matte Finish = "matte" // Does not reflect.
	Gloss Finish = "gloss" // Easier to clean.
)

// Level is how urgent a job is.
//
//toolgen:enum names
type Level int

// The levels rise in this order.
const (
	Low Level = iota
	High
)

func (l Level) String() string { return [...]string{"low", "high"}[l] }

// Shape is the outline of a sign.
//
//toolgen:union discriminator=kind
type Shape interface{ isShape() }

// Circle is a round outline.
type Circle struct {
	Radius int `json:"radius"` // In centimetres.
}

// Square has four equal sides.
//
//toolgen:variant name=box
type Square struct {
	Side int `json:"side"` // In centimetres.
}

func (Circle) isShape() {}
func (Square) isShape() {}

// Money is an amount, such as 9.50.
//
//toolgen:type as=string pattern=^[0-9]+\.[0-9]{2}$
type Money struct{ cents int64 }

// UnmarshalJSON reads a string with two decimal places.
func (m *Money) UnmarshalJSON(data []byte) error {
	var text string
	if err := json.Unmarshal(data, &text); err != nil {
		return err
	}
	cents, err := strconv.ParseInt(strings.Replace(text, ".", "", 1), 10, 64)
	m.cents = cents
	return err
}

// Hosts is one host name, or a list of them.
//
//toolgen:type as=string,[]string
type Hosts []string

// UnmarshalJSON reads either form.
func (h *Hosts) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*h = Hosts{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(h))
}

// Opt is a value that may not have been given.
//
//toolgen:type as=T
type Opt[T any] struct {
	Value T
	Set   bool
}

// SignArgs orders a painted sign that advertises websites.
//
//toolgen:tool name=create_sign
type SignArgs struct {
	Finish  Finish `json:"finish"`
	Urgency Level  `json:"urgency"`
	Shape   Shape  `json:"shape"`
	Budget  Money  `json:"budget"`
	Hosts   Hosts  `json:"hosts"`
	// How many signs to paint.
	Copies Opt[int] `json:"copies"`
}
