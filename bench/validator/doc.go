// Package validator tests toolgen's reading of validate tags against go-playground/validator itself.
package validator
