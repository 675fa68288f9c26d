package core

import "github.com/ifkit/ifkit/internal/row"

var stackKind = kind[Stack]{
	shared: row.Kind[Stack, Snapshot, Event]{
		Bit: uint8(StackObjects), Name: "stack", Plural: "stacks",
		Rows:     func(s *Snapshot) *[]Stack { return &s.Stacks },
		Sides:    func(e *Event) (_, _ **Stack) { return &e.Stack.Old, &e.Stack.New },
		Key:      (*Stack).key,
		Links:    func(*Stack, func(*int, *string)) {},
		Renumber: func(*Stack, func(int) int) {},
	},
	identities: []func(*Stack) identity{func(s *Stack) identity { return identity{key: s.key()} }},
}

func (s *Stack) key() row.Key { return row.Key{Variant: uint8(s.Family)} }
