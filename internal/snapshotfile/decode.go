package snapshotfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
)

// decode reads an object whose syntax is sound. Each row is checked as it
// comes, so that a file of empty rows takes no memory.
func decode(d *json.Decoder) (*core.Snapshot, error) {
	s := new(core.Snapshot)
	indexes := map[int]bool{}
	checkLink := func(l *core.Link) error {
		if l.Index <= 0 || l.Name == "" || indexes[l.Index] {
			return errors.New("a link needs a name, and an index of its own")
		}
		indexes[l.Index] = true
		return nil
	}
	missing := []string{"system", "main_table", "links", "addresses", "neighbors", "routes"}
	_, err := d.Token()
	for err == nil && d.More() {
		var token json.Token
		if token, err = d.Token(); err != nil {
			break
		}
		key, _ := token.(string)
		key = strings.ToLower(key) // as encoding/json matches the other keys
		missing = slices.DeleteFunc(missing, func(wanted string) bool { return wanted == key })
		switch key {
		case "links":
			err = decodeRows(d, key, &s.Links, checkLink)
		case "addresses":
			err = decodeRows(d, key, &s.Addresses, checkAddress)
		case "neighbors":
			err = decodeRows(d, key, &s.Neighbors, func(n *core.Neighbor) error { return checkAddrs(n.Addr.IsValid(), n.Addr) })
		case "routes":
			err = decodeRows(d, key, &s.Routes, checkRoute)
		default:
			err = decodeField(d, key, s)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(missing) > 0:
		return nil, fmt.Errorf("it has no %q", missing[0])
	case s.System != core.Linux && s.System != core.FreeBSD:
		return nil, fmt.Errorf("unknown system %.40q", s.System)
	}
	return s, nil
}

// decodeField leaves a field that is not a list of rows to the struct's tags.
func decodeField(d *json.Decoder, key string, s *core.Snapshot) error {
	var value json.RawMessage
	if err := d.Decode(&value); err != nil || strings.ContainsFunc(key, func(r rune) bool { return r > '~' }) {
		return err // encoding/json would take "linkſ" for "links", unchecked
	}
	object, err := json.Marshal(map[string]json.RawMessage{key: value})
	if err == nil {
		err = json.Unmarshal(object, s)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func decodeRows[T any](d *json.Decoder, key string, rows *[]T, check func(*T) error) error {
	if token, err := d.Token(); err != nil || token != json.Delim('[') {
		return fmt.Errorf("%s: not an array", key)
	}
	for d.More() {
		if len(*rows) == cap(*rows) {
			*rows = slices.Grow(*rows, len(*rows)) // append alone would copy a large table five times
		}
		*rows = append(*rows, *new(T))
		row := &(*rows)[len(*rows)-1]
		err := d.Decode(row)
		if err == nil {
			err = check(row)
		}
		if err != nil {
			return fmt.Errorf("%s[%d]: %w", key, len(*rows)-1, err)
		}
	}
	_, err := d.Token()
	return err
}

func checkAddress(a *core.Address) error { return checkAddrs(a.Prefix.IsValid(), a.Peer, a.Broadcast) }

func checkRoute(r *core.Route) error {
	for i := range r.Multipath {
		if err := checkAddrs(true, r.Multipath[i].Gateway); err != nil {
			return err
		}
	}
	return checkAddrs(r.Destination.IsValid() || r.Omitted != "", r.Gateway, r.PreferredSource)
}

// checkAddrs refuses zones: the model has none, so no formatter escapes them.
func checkAddrs(identified bool, addrs ...netip.Addr) error {
	if !identified {
		return errors.New("the row has no IP address")
	}
	for _, addr := range addrs {
		if addr.Zone() != "" {
			return fmt.Errorf("%.80q has a zone", addr.String())
		}
	}
	return nil
}
