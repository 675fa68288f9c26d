package core

import (
	"encoding/binary"
	"encoding/json"
	"errors"
)

// Encapsulation is a header that a next hop puts around each packet, such as an
// MPLS label stack. The zero value is none. It is immutable and comparable,
// which keeps [NextHop] so.
type Encapsulation struct {
	// packed is the kind, and then each setting's name, number and text. A
	// number is a varint, and a text follows its length.
	packed string
}

// NewEncapsulation returns one of a kind such as "mpls", "ip", "ip6" or "seg6".
// docs/settings.md lists the settings of each.
func NewEncapsulation(kind string, settings Settings) Encapsulation {
	packed := appendCounted(make([]byte, 0, 128), kind)
	for _, s := range settings {
		packed = appendCounted(binary.AppendUvarint(appendCounted(packed, s.Name), s.Number), s.Text)
	}
	return Encapsulation{string(packed)}
}

// Kind is empty for the zero value.
func (e Encapsulation) Kind() string {
	kind, _ := cutCounted(e.packed)
	return kind
}

// Settings returns a new list.
func (e Encapsulation) Settings() Settings {
	var settings Settings
	_, rest := cutCounted(e.packed)
	for rest != "" {
		var s Setting
		s.Name, rest = cutCounted(rest)
		s.Number, rest = cutVarint(rest)
		s.Text, rest = cutCounted(rest)
		settings = append(settings, s)
	}
	return settings
}

func appendCounted(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

func cutVarint(packed string) (number uint64, rest string) {
	number, size := binary.Uvarint([]byte(packed[:min(len(packed), binary.MaxVarintLen64)]))
	return number, packed[size:]
}

func cutCounted(packed string) (text, rest string) {
	length, rest := cutVarint(packed)
	return rest[:length], rest[length:]
}

type encapsulationJSON struct {
	Kind     string   `json:"kind"`
	Settings Settings `json:"settings,omitzero"`
}

// MarshalJSON writes an object with a kind and settings, or null.
func (e Encapsulation) MarshalJSON() ([]byte, error) {
	if e.packed == "" {
		return []byte("null"), nil
	}
	return json.Marshal(encapsulationJSON{e.Kind(), e.Settings()})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (e *Encapsulation) UnmarshalJSON(data []byte) error {
	*e = Encapsulation{}
	var stored *encapsulationJSON
	err := json.Unmarshal(data, &stored)
	if err != nil || stored == nil {
		return err
	}
	if stored.Kind == "" {
		return errors.New("an encapsulation has no kind")
	}
	*e = NewEncapsulation(stored.Kind, stored.Settings)
	return nil
}
