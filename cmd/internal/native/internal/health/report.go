// Package health finds the faults that a host's own tables show. It sends no packet.
package health

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
)

// Severity is how bad a problem is. Its values are a monitoring plugin's exit statuses.
type Severity uint8

// The severities.
const (
	OK Severity = iota
	Warning
	Critical
	// Unknown is the status of a check that could not see what it needed.
	Unknown
)

func (s Severity) String() string { return [...]string{"ok", "warning", "critical", "unknown"}[s] }

// MarshalText writes what String returns.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// The checks.
const (
	checkNeighborTable = "neighbor_table"
	checkDuplicate     = "duplicate_address"
	checkDAD           = "dad_failed"
	checkGateway       = "unreachable_gateway"
	checkDeadRoute     = "dead_route"
	checkNoRoute       = "no_route"
)

// Problem is one fault. Its texts hold names as raw bytes.
type Problem struct {
	namespaces.Label
	Check    string      `json:"check"`
	Severity Severity    `json:"severity"`
	Family   core.Family `json:"family"`
	Addr     netip.Addr  `json:"address,omitzero"`
	Link     string      `json:"link,omitzero"`
	Message  string      `json:"message"`
	Remedy   string      `json:"remedy"`
	// Affected counts the gateways, routes or addresses, if one cause hits several.
	Affected int `json:"affected,omitzero"`
}

// Doubt is something that could not be checked. It is no alarm.
type Doubt struct {
	namespaces.Label
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitzero"`

	// grave is set if the report must not say that all is well.
	grave bool
}

// Report is the result of all checks.
type Report struct {
	Status    Severity  `json:"status"`
	Problems  []Problem `json:"problems"`
	Doubts    []Doubt   `json:"undecided,omitzero"`
	Tables    []Table   `json:"neighbor_tables"`
	Addresses int       `json:"addresses_checked"`
	Gateways  int       `json:"gateways_checked"`

	// Resolving is the gateways that the kernel was asking for at that moment.
	Resolving []Gateway `json:"-"`
}

// Add takes in the report of one namespace.
func (r *Report) Add(label namespaces.Label, other *Report) {
	for _, p := range other.Problems {
		p.Label = label
		r.Problems = append(r.Problems, p)
	}
	for _, d := range other.Doubts {
		d.Label = label
		r.Doubts = append(r.Doubts, d)
	}
	r.Addresses += other.Addresses
	r.Gateways += other.Gateways
}

// CannotSee records a failure to read, after which the report is no all-clear.
func (r *Report) CannotSee(message string) {
	r.Doubts = append(r.Doubts, Doubt{Message: message, grave: true})
}

// Conclude lists the worst problems first, and sets the status.
func (r *Report) Conclude() {
	slices.SortFunc(r.Problems, worstFirst)
	r.Problems = slices.Compact(r.Problems)
	switch {
	case len(r.Problems) > 0:
		r.Status = r.Problems[0].Severity
	case slices.ContainsFunc(r.Doubts, func(d Doubt) bool { return d.grave }):
		r.Status = Unknown
	}
}

func worstFirst(a, b Problem) int {
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Family, b.Family),
		a.Addr.Compare(b.Addr), table.Natural(a.Link, b.Link), table.Natural(a.Netns, b.Netns), cmp.Compare(a.Message, b.Message))
}

func problemAt(check string, severity Severity, addr netip.Addr, link, message, remedy string) Problem {
	return Problem{Check: check, Severity: severity, Family: core.FamilyOf(addr), Addr: addr, Link: link, Message: message, Remedy: remedy}
}

// symptom is a problem that may share its cause with others.
type symptom struct {
	Problem
	// subject names what is hit, such as "gateway 192.0.2.1 on eth0".
	subject string
}

// oneProblem folds the symptoms of one cause into the worst of them. For
// several, the message is lead with their count, and then the first few.
func oneProblem(symptoms []symptom, lead func(count int) string) Problem {
	const mostNamed = 3
	slices.SortFunc(symptoms, func(a, b symptom) int { return worstFirst(a.Problem, b.Problem) })
	p := symptoms[0].Problem
	if len(symptoms) == 1 {
		return p
	}
	var subjects []string
	for _, s := range symptoms[:min(len(symptoms), mostNamed)] {
		subjects = append(subjects, s.subject)
	}
	p.Affected, p.Message = len(symptoms), lead(len(symptoms))+": "+strings.Join(subjects, ", ")
	if more := len(symptoms) - mostNamed; more > 0 {
		p.Message += fmt.Sprintf(" and %d more", more)
	}
	return p
}
