package main

import (
	"testing"

	"github.com/toolgen/toolgen/generator/generatortest"
)

func TestToolsAreCurrent(t *testing.T) { generatortest.Check(t) }
