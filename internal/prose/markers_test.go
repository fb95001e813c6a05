package prose

import "testing"

func TestDescriptionsLeaveOutMarkersAndNotes(t *testing.T) {
	for _, comment := range []string{
		"The cap.\n+optional\n+kubebuilder:validation:Maximum=5\n+k8s:conversion-gen=false",
		"+optional\n\nLimit is the cap.\n\n+listType=map\n+acme:audit=\"a b\"",
		"The cap.\n+kubebuilder:validation:XValidation:rule=\"self > 0\",message=\"too low\"",
		"The cap.\r\n+optional\r\n",
		"The cap.\nTODO: raise it when the\nstore is faster.",
		"TODO(ann): raise it\nLimit is the cap.",
		"The cap.\nTODO remove this\nFIXME\nBUG(ann): wrong\nHACK: for now\ntodo: more",
		"The cap. TODO: raise it\nsome day.",
		"The cap. (TODO: raise it)",
		"The cap.\n---\nOnly the scheduler reads it.\n\nSo do tests.",
		"The cap.\n(-- api-linter: core::0140=disabled\n    aip.dev/not-precedent: old. --)",
		"The cap.\nnolint:lll // long\nlint:ignore U1000 kept\n#nosec G101\ngo:generate stringer",
		"The cap. //nolint:lll",
		"The cap. @gotags: form:\"limit\"",
		"protolint:disable:next FIELD_NAMES\nbuf:lint:ignore FIELD_LOWER_SNAKE_CASE\nThe cap.",
		"The cap.\nswagger:model limit\nin: query\nrequired: true",
		"swagger:route GET /cap cap\n\nThe cap.\n\nResponses:\n  200: ok",
		"The cap.\n\n\t@Summary\tCap\n\t@Router\t/cap [get]\n@name Cap",
		"Limit godoc\n@Description The\n@Description cap.\n@Success 200 {object} Cap",
	} {
		if got := Describe(comment, "Limit"); got != "The cap." {
			t.Errorf("%q gives %q", comment, got)
		}
	}
}

func TestDescriptionsKeepProseThatLooksLikeMarkers(t *testing.T) {
	for _, comment := range []string{
		"Changes:\n+ adds a label\n- removes one",
		"+1 is tomorrow.",
		"+44 20 7946 0000",
		"+name sorts upwards.",
		"+name: upwards",
		"+required terms must appear.",
		"+tag:urgent keeps only urgent ones.",
		"@here tells everyone.",
		"@name mentions a user.",
		"TODO items that are open.",
		"TODO, DOING or DONE.",
		"Finds lines that have TODO: in them.",
		"TODO: not started\n\nDONE: finished",
		"NOTE: it is slow.",
		"Maximum: 100",
		"A patch:\n\n\t--- a/x\n\t+a=1\n\t---\n\nNo more.",
		"a | b\n\n--- | ---\n\n1 | 2",
		"go: the language",
	} {
		if got := Describe(comment, "Limit"); got != comment {
			t.Errorf("%q gives %q", comment, got)
		}
	}
}
