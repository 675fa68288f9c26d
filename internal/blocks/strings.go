package blocks

import "unsafe"

// Strings makes many short strings with few allocations. A string keeps its
// whole block alive, so use one for the rows of a dump, which come and go
// together. A nil *Strings allocates each string by itself.
type Strings struct {
	block []byte
	// used counts the bytes that strings point to, which are never written again.
	used int
}

// Copy returns b as a string.
func (s *Strings) Copy(b []byte) string {
	if s == nil || len(b) == 0 {
		return string(b)
	}
	if len(s.block)-s.used < len(b) {
		const smallest, largest = 128, 4096
		s.block, s.used = make([]byte, max(min(2*len(s.block), largest), smallest, len(b))), 0
	}
	start := s.used
	s.used += len(b)
	copy(s.block[start:], b)
	return unsafe.String(&s.block[start], len(b))
}
