package nettools

import (
	"cmp"
	"strings"
)

// sortKey puts eth2 before eth10, and eth2:9 before eth2:10.
type sortKey struct {
	stem string
	// The numbers wrap at 32 bits, as in net-tools.
	unit, alias int32
	base, name  string
}

func sortKeyOf(name string) sortKey {
	key := sortKey{name: name, base: name, alias: -1}
	if rest, number := cutNumber(name); rest != name && strings.HasSuffix(rest, ":") {
		key.base, key.alias = rest[:len(rest)-1], number
	}
	key.stem, key.unit = cutNumber(key.base)
	return key
}

func cutNumber(text string) (rest string, number int32) {
	rest = strings.TrimRight(text, "0123456789")
	for _, digit := range text[len(rest):] {
		number = number*10 + digit - '0'
	}
	return rest, number
}

func (k *sortKey) compare(other *sortKey) int {
	if order := cmp.Or(strings.Compare(k.stem, other.stem), cmp.Compare(k.unit, other.unit)); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(k.base, other.base), cmp.Compare(k.alias, other.alias), strings.Compare(k.name, other.name))
}
