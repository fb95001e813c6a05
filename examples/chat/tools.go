package main

//go:generate go tool toolgen

import (
	"fmt"
	"io"
	"time"
)

// Office has the model's tools. It prints mail in place of sending it.
type Office struct{ Outbox io.Writer }

// GetTime returns the current date and time in UTC.
//
//toolgen:tool readonly
func (*Office) GetTime() string { return time.Now().UTC().Format(time.RFC1123) }

// Email is one message.
type Email struct {
	// The recipient's address.
	To string `json:"to" jsonschema:"format=email"`
	// The message, as plain text.
	Body string `json:"body" jsonschema:"maxLength=2000"`
}

// SendEmail sends a message, once the user has approved it. It cannot be taken back.
//
//toolgen:tool approve destructive
func (o *Office) SendEmail(email Email) (string, error) {
	if _, err := fmt.Fprintf(o.Outbox, "to %q: %q\n", email.To, email.Body); err != nil {
		return "", err
	}
	return "Sent.", nil
}
