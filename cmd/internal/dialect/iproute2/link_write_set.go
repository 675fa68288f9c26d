package iproute2

import (
	"cmp"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

func parseSetLink(a *args) (plan, error) {
	w := parseLinkWords(a)
	switch {
	case w.parent.Valid:
		a.fail(cli.NotNative("link"))
	case w.set.Group.Valid && w.device == "" && w.set.Name == "":
		a.fail(cli.NotNative("group")) // it then selects the links to change
	}
	name := w.target(a)
	if w.kind.Valid {
		return w.parseSettings(a, name)
	}
	return a.done(plan{change: func(s *session) (core.Change, error) { return w.resolveSet(s, name) }})
}

func (w *linkWords) resolveSet(s *session, name string) (set core.SetLink, err error) {
	set = w.set
	set.Master, err = w.master.resolve(s)
	if err != nil {
		return set, err
	}
	set.Namespace, set.NamespacePID, err = w.resolveNamespace(s)
	if err != nil {
		return set, err
	}
	set.Index, err = s.linkIndex(name)
	if err != nil || set.HardwareAddr == "" {
		return set, err
	}
	// The kernel would silently cut an address that is too long.
	link, err := s.link(core.LinkFilter{Index: set.Index})
	if size := len(link.HardwareAddr); size != 0 && size != len(set.HardwareAddr) {
		err = failf(statusFailed, "Invalid address length %d - must be %d bytes\n", len(set.HardwareAddr), size)
	}
	return set, err
}

// parseSettings parses what follows "link set NAME type". It is a command of its
// own in a batch, as it must see the masters that earlier lines gave.
func (w *linkWords) parseSettings(a *args, name string) (plan, error) {
	kind, ofPort := strings.CutSuffix(w.kind.Value, "_slave")
	grammar := &bridgeGrammar
	if ofPort {
		grammar = &bridgePortGrammar
	}
	if kind != "bridge" || !a.more() {
		a.fail(cli.NotNative("type"))
	}
	options := parseKindWords(a, grammar)
	return a.done(plan{run: func(s *session) error {
		set, err := w.resolveSet(s, name)
		if err != nil {
			return err
		}
		settings, err := options.resolveSettings(s)
		if err != nil {
			return err
		}
		link, err := s.link(core.LinkFilter{Index: set.Index})
		if err != nil {
			return err
		}
		configure, actual := core.ConfigureLink{Index: set.Index, Kind: settings}, link.Kind
		if ofPort {
			configure, actual = core.ConfigureLink{Index: set.Index, Port: settings}, link.MasterKind
		}
		if actual != kind {
			return failf(statusRefused, "RTNETLINK answers: Operation not supported\n")
		}
		// The kernel too takes the settings of one request before the rest.
		changes := []core.Change{configure}
		if set != (core.SetLink{Index: set.Index}) {
			changes = append(changes, set)
			s.names = nil
		}
		return kernelError(s.env.Apply(s.ctx, changes...))
	}})
}

func parseDeleteLink(a *args) (plan, error) {
	w := parseLinkWords(a)
	if w.set.Group.Valid {
		a.fail(cli.NotNative("group"))
	}
	name := w.target(a)
	// The kernel ignores all but the name. Scripts often repeat the parent and the kind.
	if a.more() || w.set != (core.SetLink{}) || w.master.keyword != "" || w.namespace.Valid {
		a.fail(cli.NotNative(cmp.Or(a.peek(), w.onlyForSet, a.last)))
	}
	return a.done(plan{change: func(s *session) (core.Change, error) {
		index, err := s.linkIndex(name)
		return core.DeleteLink{Index: index}, err
	}})
}

const longestAltName = 127

// parseLinkProperty parses "link property add|del dev NAME altname NAME...".
func parseLinkProperty(a *args) (plan, error) {
	adds := a.verb("add")
	if !adds && !a.verb("del") {
		return plan{}, cli.NotNative("property")
	}
	var device string
	var names []string
	for a.more() {
		switch {
		case a.like("altname"):
			names = append(names, a.next())
			if !isLinkName(a.last) || len(a.last) > longestAltName {
				a.notNative() // releases differ in what they take
			}
		case a.like("help"):
			a.notNative()
		default:
			a.is("dev")
			name := a.next()
			a.onceBare("dev", device != "")
			device = name
		}
	}
	if !isLinkName(device) || len(names) == 0 {
		a.fail(cli.NotNative("property"))
	}
	return a.done(plan{run: func(s *session) error {
		index, err := s.linkIndex(device)
		if err != nil {
			return err
		}
		changes := make([]core.Change, len(names))
		for i, name := range names {
			changes[i] = core.DeleteAltName{Index: index, Name: name}
			if adds {
				changes[i] = core.AddAltName{Index: index, Name: name}
			}
		}
		s.names = nil
		return kernelError(s.env.Apply(s.ctx, changes...))
	}})
}
