package offer

import (
	"testing"

	"github.com/toolgen/toolgen/internal/manifest"
	"github.com/toolgen/toolgen/internal/provider"
)

func count(t *testing.T, schema []byte) provider.Usage {
	t.Helper()
	usage, err := provider.Count(schema)
	if err != nil {
		t.Fatal(err)
	}
	return usage
}

func TestGroupUsageIsThatOfTheEnvelope(t *testing.T) {
	members := []manifest.Entry{
		{Name: "get", Group: "g", Parameters: []byte(`{"type":"object","properties":{"ids":{"type":"array"}}}`)},
		{Name: "remove", Group: "g", Parameters: []byte(`{"type":"object","properties":{"how":{"enum":["soft"]}},"required":["how"]}`)},
	}
	usages := map[string]provider.Usage{}
	for _, member := range members {
		usages[member.Name] = count(t, member.Parameters)
	}
	group, err := Group(members)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := GroupUsage(usages), count(t, group.Parameters); got != want {
		t.Errorf("got %+v, and the envelope has %+v", got, want)
	}
}
