package runtime

import (
	"strconv"
	"testing"
	"time"
)

func TestMemoryStoreIsBoundedAndKeepsClaims(t *testing.T) {
	for name, test := range map[string]struct{ records, size int }{"records": {maxMemoryRecords + 10, 1}, "bytes": {100, 1 << 20}} {
		m := newMemoryStore()
		if held, err := m.Claim(t.Context(), "running", []byte("claim"), time.Hour); held != nil || err != nil {
			t.Fatal(held, err)
		}
		record := make([]byte, test.size)
		for i := range test.records {
			m.put(strconv.Itoa(i), record, time.Hour)
		}
		if len(m.records) > maxMemoryRecords || m.bytes > maxMemoryBytes {
			t.Errorf("%s: %d records, %d bytes", name, len(m.records), m.bytes)
		}
		if m.get("running") == nil || m.get("0") != nil || m.get(strconv.Itoa(test.records-1)) == nil {
			t.Errorf("%s: the wrong records were forgotten", name)
		}
	}
}
