package wire

import (
	"slices"

	"github.com/toolgen/toolgen/runtime/internal/clip"
)

type faultKind uint8

const (
	faultWithin    faultKind = 1 << iota // there is a fault at the path or beneath it
	notDecoded                           // the value at the path is not what was sent
	holdsUndecoded                       // the value, or a part of it, is not what was sent
)

// faultTree has a node for the path of each fault, and for every path that leads to one.
type faultTree struct {
	kind faultKind
	// branch leads here from the parent.
	branch branch
	// The first children are in few, which spares most nodes a map.
	few  [4]*faultTree
	more map[branch]*faultTree
}

type branch struct {
	key   string
	index int
}

// Keys are cut to this many bytes. Two that start alike then share a node, and
// at worst a fault under the second goes unlisted in a call that is refused anyway.
const longestBranchKey = 256

func (s step) branch() branch {
	if s.isKey {
		return branch{clip.Bytes(s.key, longestBranchKey), -1}
	}
	return branch{index: s.index}
}

func (t *faultTree) add(p path, kind faultKind) {
	t.kind |= faultWithin
	if kind == notDecoded {
		t.kind |= holdsUndecoded
	}
	if len(p) == 0 {
		t.kind |= kind
		return
	}
	next := t.child(p[0].branch())
	if next == nil {
		next = &faultTree{branch: p[0].branch()}
		t.adopt(next)
	}
	next.add(p[1:], kind)
}

func (t *faultTree) child(b branch) *faultTree {
	for _, child := range &t.few {
		if child == nil || child.branch == b {
			return child
		}
	}
	return t.more[b]
}

func (t *faultTree) adopt(child *faultTree) {
	if free := slices.Index(t.few[:], nil); free >= 0 {
		t.few[free] = child
		return
	}
	if t.more == nil {
		t.more = map[branch]*faultTree{}
	}
	t.more[child.branch] = child
}

// below returns nil for a place without faults. What is inside a value that
// was not decoded shares its node.
func (t *faultTree) below(s step) *faultTree {
	if t == nil || t.kind&notDecoded != 0 {
		return t
	}
	return t.child(s.branch())
}

// faultsAt returns the node of the value that is being read in the first n
// frames. Each frame caches its node until the next fault, so a check deep in
// the arguments does not walk down from the root.
func (d *Decoder) faultsAt(n int) *faultTree {
	if n == 0 {
		return &d.found.faulted
	}
	f := &d.frames[n-1]
	if f.faultsSeen != d.faultCount() {
		f.faults, f.faultsSeen = d.faultsAt(n-1), d.faultCount()
	}
	if s, ok := f.step(); ok {
		return f.faults.below(s)
	}
	return f.faults
}
