package routestore

import "github.com/ifkit/ifkit/internal/blocks"

// pool holds one copy of each value that is in use.
type pool[T any] struct {
	slots blocks.Queue[slot[T]]
	// byHash knows one value of each hash. Another with that hash is only held twice.
	byHash map[uint32]poolID
	free   []poolID
	// recent is the answer of the last call, which the next route usually wants too.
	recent poolID
}

type poolID int32

type slot[T any] struct {
	value       T
	hash, users uint32
}

func (p *pool[T]) get(id poolID) *T { return &p.slots.At(int(id)).value }

// share returns the value that matches, or else a new one that fill has set.
func (p *pool[T]) share(matches func(*T) bool, hash func() uint32, fill func(*T)) poolID {
	if int(p.recent) < p.slots.Len() {
		if s := p.slots.At(int(p.recent)); s.users > 0 && matches(&s.value) {
			s.users++
			return p.recent
		}
	}
	sum := hash()
	id, known := p.byHash[sum]
	if !known || !matches(p.get(id)) {
		id = p.add(sum)
		fill(p.get(id))
	}
	p.slots.At(int(id)).users++
	p.recent = id
	return id
}

func (p *pool[T]) add(hash uint32) poolID {
	id := poolID(p.slots.Len())
	if last := len(p.free) - 1; last >= 0 {
		id, p.free = p.free[last], p.free[:last]
	} else {
		p.slots.Add(new(slot[T]))
	}
	if p.byHash == nil {
		p.byHash = map[uint32]poolID{}
	}
	p.slots.At(int(id)).hash, p.byHash[hash] = hash, id
	return id
}

func (p *pool[T]) release(id poolID) {
	s := p.slots.At(int(id))
	s.users--
	if s.users > 0 {
		return
	}
	if p.byHash[s.hash] == id {
		delete(p.byHash, s.hash)
	}
	*s = slot[T]{}
	p.free = append(p.free, id)
}
