package lint

import (
	"testing"

	"github.com/toolgen/toolgen/generator/internal/model"
)

func TestHasVerb(t *testing.T) {
	for name, want := range map[string]bool{
		"csv_to_json": true, "page_reader": true, "sheet_merger": true, "price_getter": true, "form_validator": true, "shuffle_deck": true,
		"weather": false, "current_user": false, "top_customer": false, "reader_stats": false, "shop_floor": false,
	} {
		if got := hasVerb(name); got != want {
			t.Errorf("hasVerb(%q) = %v, want %v", name, got, want)
		}
	}
}

func TestHasEntry(t *testing.T) {
	for description, want := range map[string]bool{
		"Lists rows.\n\nArgs:\n    limit: how many": true,
		"Lists rows.\n- `limit` (int) - how many":   true,
		"Lists rows up to a limit: the newest.":     false,
		"Lists rows.\nlimits: none":                 false,
		"Lists rows.\nlimit:\n":                     false,
	} {
		if got := hasEntry(description, "limit"); got != want {
			t.Errorf("hasEntry(%q) = %v, want %v", description, got, want)
		}
	}
}

func TestStatedDefaultIsAWholeValue(t *testing.T) {
	for description, want := range map[string]string{
		"Where to save (default: home)":           "home",
		"Where to save (default: owner's folder)": "",
	} {
		if got := statedDefault(description, &model.Type{Kind: model.String}); got != want {
			t.Errorf("statedDefault(%q) = %q, want %q", description, got, want)
		}
	}
}
