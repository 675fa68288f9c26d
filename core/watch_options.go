package core

import "time"

// WatchOptions says what a watch reports. Its zero value is every row, without
// the parts that cost extra.
type WatchOptions struct {
	// Objects selects the rows; see [Objects] for none. A watch holds these rows, and
	// the links.
	Objects Objects
	With    LinkParts
	// Names, if set, holds the host's links as of the latest event, whether or
	// not Objects selects them. Start with an empty one: new(core.Names).
	Names *Names
	// Backlog is how many changes may wait for a slow consumer before the watch
	// drops them and reports [EventOverflow]. The default is 65,536.
	Backlog int
	// PollInterval is the least time between two readings of the neighbours, in
	// search of changes that the kernel does not announce. Other tables are
	// read a fifth as often, and large ones more rarely. The default is 1 s.
	PollInterval time.Duration
}
