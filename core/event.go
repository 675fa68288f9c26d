package core

import "time"

// Event is one step of a watch, or one difference between two snapshots. At
// most one of its deltas is set.
type Event struct {
	Type EventType `json:"type"`
	// Time is when a watch learned of it. A difference has none.
	Time time.Time `json:"time,omitzero"`
	// Inferred is set on a change that the kernel did not announce: the watch
	// derived it from another, or found it by reading the table again.
	Inferred bool `json:"inferred,omitzero"`

	Link     Delta[Link]     `json:"link,omitzero"`
	Address  Delta[Address]  `json:"address,omitzero"`
	Neighbor Delta[Neighbor] `json:"neighbor,omitzero"`
	Route    Delta[Route]    `json:"route,omitzero"`

	Rule            Delta[Rule]            `json:"rule,omitzero"`
	NextHopObject   Delta[NextHopObject]   `json:"nexthop,omitzero"`
	ForwardingEntry Delta[ForwardingEntry] `json:"forwarding_entry,omitzero"`
	Stack           Delta[Stack]           `json:"stack,omitzero"`
}

// Object returns the kind of row that the event is about, or 0 for a marker.
func (e *Event) Object() Objects {
	for _, k := range &kinds {
		if k.isAbout(e) {
			return k.object()
		}
	}
	return 0
}

// Delta is a row before and after an event. Old is nil for a row that is new,
// and New for one that is gone. The rows are shared: do not modify them.
type Delta[T Row] struct {
	Old *T `json:"old,omitzero"`
	New *T `json:"new,omitzero"`
}

// Row returns New, or Old for a row that is gone.
func (d Delta[T]) Row() *T {
	if d.New != nil {
		return d.New
	}
	return d.Old
}

// EventType is what an event says.
type EventType uint8

// The event types.
const (
	// EventPresent gives, as New, a row that was there when the watch began.
	EventPresent EventType = iota + 1
	// EventSynced marks that the events so far add up to the host's state.
	EventSynced
	EventAdded
	EventChanged
	EventRemoved
	// EventOverflow marks that changes were lost. Their net effect follows as
	// ordinary events, and then EventSynced.
	EventOverflow
)

var eventTypeWords = words[EventType]{
	{EventPresent, "present"}, {EventSynced, "synced"}, {EventAdded, "added"},
	{EventChanged, "changed"}, {EventRemoved, "removed"}, {EventOverflow, "overflow"},
}

func (t EventType) String() string { return eventTypeWords.spell(t) }

// MarshalText writes the word, or the number of a value that has none.
func (t EventType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (t *EventType) UnmarshalText(text []byte) error {
	return eventTypeWords.parse(t, "event type", string(text))
}
