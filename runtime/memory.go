package runtime

import (
	"bytes"
	"cmp"
	"container/list"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"
)

const (
	maxMemoryRecords = 100_000
	maxMemoryBytes   = 64 << 20
	// As many records of this size as the store takes fit within its bytes.
	smallRecordBytes = maxMemoryBytes / maxMemoryRecords
)

// rank says how readily a record gives way when the store is full.
type rank int

const (
	rankFree  rank = iota
	rankLarge      // done, with a result that can be dropped to make room
	rankSmall      // done
	rankHeld       // running or unknown: to forget it would let the call run again
	ranks
)

// memoryStore is a bounded OnceStore. When it has too many bytes it drops
// results, and only when it has too many records does it forget that a call ran.
type memoryStore struct {
	mu      sync.Mutex
	records map[string]*memoryRecord
	// queues hold the records of each rank, the oldest first.
	queues [ranks]list.List
	bytes  int
}

type memoryRecord struct {
	key              string
	data             []byte
	written, expires time.Time
	rank             rank
	place            *list.Element
}

func newMemoryStore() *memoryStore { return &memoryStore{records: map[string]*memoryRecord{}} }

func (m *memoryStore) Claim(_ context.Context, key string, record []byte, ttl time.Duration) ([]byte, error) {
	rank := rankOf(record)
	m.mu.Lock()
	defer m.mu.Unlock()
	if held := m.live(key); held != nil {
		return held.data, nil
	}
	return nil, m.write(key, record, rank, ttl)
}

func (m *memoryStore) Settle(_ context.Context, key string, claim, record []byte, ttl time.Duration) error {
	rank := rankOf(record)
	m.mu.Lock()
	defer m.mu.Unlock()
	if held := m.live(key); held != nil && !bytes.Equal(held.data, claim) {
		return nil
	}
	return m.write(key, record, rank, ttl)
}

// remember keeps a result for a fallback.
func (m *memoryStore) remember(key string, result rendering, ttl time.Duration) {
	record := newEntry(onceRecord{State: stateDone, Result: &result}).text
	rank := rankOf(record)
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = m.write(key, record, rank, ttl) // a cache holds nothing that cannot give way
}

// recall returns what remember has kept and when, or nil.
func (m *memoryStore) recall(key string) (*rendering, time.Time) {
	m.mu.Lock()
	held := m.live(key)
	m.mu.Unlock()
	var record onceRecord
	if held == nil || bytes.Equal(held.data, droppedResult()) || json.Unmarshal(held.data, &record) != nil {
		return nil, time.Time{}
	}
	return record.Result, held.written
}

var droppedResult = sync.OnceValue(func() []byte {
	return newEntry(onceRecord{State: stateDone, Result: &resultNotKept}).text
})

func rankOf(record []byte) rank {
	if len(record) > smallRecordBytes {
		return rankLarge
	}
	var r onceRecord
	_ = json.Unmarshal(record, &r) // what cannot be read is held
	switch r.State {
	case stateFree:
		return rankFree
	case stateDone:
		return rankSmall
	default:
		return rankHeld
	}
}

func (m *memoryStore) write(key string, data []byte, rank rank, ttl time.Duration) error {
	m.remove(m.records[key])
	if data == nil {
		return nil
	}
	m.removeExpired()
	if len(m.records) >= maxMemoryRecords && !m.forgetOne() {
		return errors.New("the in-memory store is full of calls that are running, or whose outcome is unknown")
	}
	now := time.Now()
	m.add(&memoryRecord{key: key, data: data, written: now, expires: now.Add(ttl), rank: rank})
	for m.bytes > maxMemoryBytes {
		large := m.oldest(rankLarge)
		m.remove(large)
		m.add(&memoryRecord{key: large.key, data: droppedResult(), written: large.written, expires: large.expires, rank: rankSmall})
	}
	return nil
}

func (m *memoryStore) live(key string) *memoryRecord {
	r := m.records[key]
	if r != nil && r.expired() {
		m.remove(r)
		return nil
	}
	return r
}

func (r *memoryRecord) expired() bool { return !time.Now().Before(r.expires) }

func (m *memoryStore) removeExpired() {
	for rank := range ranks {
		for r := m.oldest(rank); r != nil && r.expired(); r = m.oldest(rank) {
			m.remove(r)
		}
	}
}

// forgetOne removes a free record, or else the oldest one that is done.
func (m *memoryStore) forgetOne() bool {
	small, large := m.oldest(rankSmall), m.oldest(rankLarge)
	if small != nil && large != nil && large.written.Before(small.written) {
		small = nil
	}
	victim := cmp.Or(m.oldest(rankFree), small, large)
	m.remove(victim)
	return victim != nil
}

func (m *memoryStore) oldest(of rank) *memoryRecord {
	if front := m.queues[of].Front(); front != nil {
		return front.Value.(*memoryRecord)
	}
	return nil
}

func (m *memoryStore) add(r *memoryRecord) {
	r.place = m.queues[r.rank].PushBack(r)
	m.records[r.key] = r
	m.bytes += len(r.data)
}

func (m *memoryStore) remove(r *memoryRecord) {
	if r != nil {
		m.queues[r.rank].Remove(r.place)
		delete(m.records, r.key)
		m.bytes -= len(r.data)
	}
}
