package model

import "github.com/toolgen/toolgen/internal/prose"

// Words splits a Go or JSON name: GetHTTPStatus and get_http_status give the same three.
func Words(name string) []string { return prose.Words(name) }

// SnakeCase joins a name's words with underscores.
func SnakeCase(name string) string { return prose.SnakeCase(name) }

// Capitalize raises the first letter.
func Capitalize(s string) string { return prose.Capitalize(s) }

func describe(comment, goName string) string { return prose.Describe(comment, goName) }

func splitComment(comment string) (text string, markers []string) { return prose.SplitComment(comment) }

func mayHoldMarkers(comment string) bool { return prose.MayHoldMarkers(comment) }
