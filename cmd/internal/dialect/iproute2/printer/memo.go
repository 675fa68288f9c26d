package printer

// memo remembers how a few stretches of a row were printed. Most of a row, from
// its flags to its queue length, is the same in thousands of rows, and a copy is
// several times faster than printing it field by field. The ordinary printer
// makes the text, so the two cannot differ as long as the key has all that it reads.
type memo[K comparable] struct {
	entries [8]memoEntry[K]
	next    int
}

type memoEntry[K comparable] struct {
	key    K
	layout int
	text   []byte
}

// layout stands for the emitter's state, and is never 0. A stretch must follow
// a field and end with one, at the same depth.
func (e *emitter) layout() int {
	if e.json {
		return 2 + e.depth
	}
	return 1
}

// replay prints the stretch and returns true, if it is known.
func (m *memo[K]) replay(e *emitter, key *K) bool {
	layout := e.layout()
	for i := range m.entries {
		if entry := &m.entries[i]; entry.layout == layout && entry.key == *key {
			e.Buf = append(e.Buf, entry.text...)
			return true
		}
	}
	return false
}

// record remembers what was printed since start.
func (m *memo[K]) record(e *emitter, key *K, start int) {
	entry := &m.entries[m.next]
	entry.key, entry.layout, entry.text = *key, e.layout(), append(entry.text[:0], e.Buf[start:]...)
	m.next = (m.next + 1) % len(m.entries)
}
