package runtime

import (
	"bytes"
	"container/list"
	"context"
	"errors"
	"sync"
	"time"
)

const (
	maxMemoryRecords = 100_000
	maxMemoryBytes   = 64 << 20
)

// memoryStore is a bounded OnceStore. When full it forgets its oldest settled
// records. It never forgets a claim: that would let a running call start again.
type memoryStore struct {
	mu      sync.Mutex
	records map[string]*memoryRecord
	// settled holds keys, the oldest first.
	settled list.List
	bytes   int
}

type memoryRecord struct {
	data    []byte
	expires time.Time
	place   *list.Element // nil for a claim
}

func newMemoryStore() *memoryStore { return &memoryStore{records: map[string]*memoryRecord{}} }

func (m *memoryStore) Claim(_ context.Context, key string, record []byte, _ time.Duration) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if held := m.live(key); held != nil {
		return held, nil
	}
	if m.evict(maxMemoryRecords - 1); len(m.records) >= maxMemoryRecords {
		return nil, errors.New("the in-memory store is full of calls that are still running")
	}
	m.records[key] = &memoryRecord{data: record}
	m.bytes += len(record)
	return nil, nil
}

func (m *memoryStore) Settle(_ context.Context, key string, claim, record []byte, ttl time.Duration) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if held := m.live(key); held == nil || bytes.Equal(held, claim) {
		m.replace(key, record, ttl)
	}
	return nil
}

func (m *memoryStore) get(key string) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.live(key)
}

func (m *memoryStore) put(key string, record []byte, ttl time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replace(key, record, ttl)
}

func (m *memoryStore) replace(key string, record []byte, ttl time.Duration) {
	m.remove(key)
	if record != nil {
		m.records[key] = &memoryRecord{record, time.Now().Add(ttl), m.settled.PushBack(key)}
		m.bytes += len(record)
		m.evict(maxMemoryRecords)
	}
}

// live drops a record that has expired. A claim lasts as long as its call:
// in one process, that cannot vanish unnoticed.
func (m *memoryStore) live(key string) []byte {
	r := m.records[key]
	if r == nil {
		return nil
	}
	if r.place != nil && !time.Now().Before(r.expires) {
		m.remove(key)
		return nil
	}
	return r.data
}

func (m *memoryStore) evict(maxRecords int) {
	for m.settled.Len() > 0 {
		oldest := m.settled.Front().Value.(string)
		if m.live(oldest) != nil && len(m.records) <= maxRecords && m.bytes <= maxMemoryBytes {
			return
		}
		m.remove(oldest)
	}
}

func (m *memoryStore) remove(key string) {
	r := m.records[key]
	if r == nil {
		return
	}
	if r.place != nil {
		m.settled.Remove(r.place)
	}
	m.bytes -= len(r.data)
	delete(m.records, key)
}
