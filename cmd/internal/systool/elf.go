package systool

import (
	"bytes"
	"encoding/binary"
	"io"
)

// sections is an ELF file's table of sections. Package debug/elf reads it too,
// but its initialisers would slow every start.
type sections struct {
	file    io.ReaderAt
	order   binary.ByteOrder
	wide    bool // ELFCLASS64
	headers [][]byte
	names   []byte
}

// readSections returns an empty table for a file that is not ELF.
func readSections(file io.ReaderAt) sections {
	const mostSections, mostNameBytes = 256, 16 << 10
	var header [64]byte
	if _, err := file.ReadAt(header[:], 0); err != nil || string(header[:4]) != "\x7fELF" {
		return sections{}
	}
	s := sections{file: file, order: binary.LittleEndian, wide: header[4] == 2} // EI_CLASS
	if header[5] == 2 {                                                         // EI_DATA
		s.order = binary.BigEndian
	}
	tableAt, counts, entrySize := s.word(header[0x20:]), header[0x30:], 40 // e_shoff, e_shnum, Elf32_Shdr
	if s.wide {
		tableAt, counts, entrySize = s.word(header[0x28:]), header[0x3c:], 64
	}
	count, namesIndex := int(s.order.Uint16(counts)), int(s.order.Uint16(counts[2:])) // e_shstrndx
	if count > mostSections || namesIndex >= count {
		return sections{}
	}
	table := make([]byte, count*entrySize)
	if _, err := file.ReadAt(table, tableAt); err != nil {
		return sections{}
	}
	s.headers = make([][]byte, count)
	for i := range s.headers {
		s.headers[i] = table[i*entrySize:]
	}
	names := s.contents(s.headers[namesIndex])
	s.names = make([]byte, min(max(names.Size(), 0), mostNameBytes))
	if _, err := names.ReadAt(s.names, 0); err != nil {
		return sections{}
	}
	return s
}

// word reads an offset or a size.
func (s *sections) word(b []byte) int64 {
	if s.wide {
		return int64(s.order.Uint64(b))
	}
	return int64(s.order.Uint32(b))
}

// contents follows sh_offset and sh_size.
func (s *sections) contents(header []byte) *io.SectionReader {
	if s.wide {
		return io.NewSectionReader(s.file, s.word(header[0x18:]), s.word(header[0x20:]))
	}
	return io.NewSectionReader(s.file, s.word(header[0x10:]), s.word(header[0x14:]))
}

func (s *sections) find(name string) (*io.SectionReader, bool) {
	terminated := []byte(name + "\x00")
	for _, header := range s.headers {
		nameAt := int64(s.order.Uint32(header)) // sh_name
		if nameAt < int64(len(s.names)) && bytes.HasPrefix(s.names[nameAt:], terminated) {
			return s.contents(header), true
		}
	}
	return nil, false
}
