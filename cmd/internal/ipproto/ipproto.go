// Package ipproto names the protocols that IP carries, such as TCP.
package ipproto

import (
	"os"
	"strconv"
	"strings"
	"sync"
)

// file is /etc/protocols, which the C library reads for ip.
var file struct {
	once    sync.Once
	names   map[uint8]string
	numbers map[string]uint8
}

func load() {
	file.names, file.numbers = map[uint8]string{}, map[string]uint8{}
	data, _ := os.ReadFile("/etc/protocols") // without it, ip too knows only numbers
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line) // a name, its number, and other names
		if len(fields) < 2 {
			continue
		}
		number, err := strconv.ParseUint(fields[1], 10, 8)
		if err != nil {
			continue
		}
		if _, named := file.names[uint8(number)]; !named {
			file.names[uint8(number)] = fields[0]
		}
		for _, name := range append(fields[2:], fields[0]) {
			if _, taken := file.numbers[name]; !taken {
				file.numbers[name] = uint8(number)
			}
		}
	}
}

// Name returns a name such as "tcp", or else "ipproto-6".
func Name(number uint8) string {
	file.once.Do(load)
	if name, ok := file.names[number]; ok {
		return name
	}
	return "ipproto-" + strconv.Itoa(int(number))
}

// Number reads a name or a decimal number.
func Number(word string) (uint8, bool) {
	if number, err := strconv.ParseUint(word, 10, 8); err == nil {
		return uint8(number), true
	}
	file.once.Do(load)
	number, ok := file.numbers[word]
	return number, ok
}
