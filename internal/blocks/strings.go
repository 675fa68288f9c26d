package blocks

import "strings"

// Strings makes many short strings with few allocations. A string keeps its
// whole block alive, so use one for the rows of a dump, which come and go
// together. A nil *Strings allocates each string by itself.
type Strings struct{ block strings.Builder }

// Copy returns b as a string.
func (s *Strings) Copy(b []byte) string {
	if s == nil {
		return string(b)
	}
	if s.block.Cap()-s.block.Len() < len(b) {
		const smallest, largest = 128, 4096
		size := min(max(2*s.block.Cap(), smallest), largest)
		s.block.Reset()
		s.block.Grow(max(size, len(b)))
	}
	start := s.block.Len()
	s.block.Write(b)
	return s.block.String()[start:]
}
