package core

import "net/netip"

// Rule is a policy routing rule of Linux. The kernel tries a family's rules in
// order of Priority, and those of one priority in the order of the listing. A
// condition that is absent or zero matches every packet.
type Rule struct {
	Family Family `json:"family"`
	// Priority is present on every rule that was read. Without it, the kernel
	// puts a new rule before the others that it did not make itself.
	Priority Optional[uint32] `json:"priority,omitzero"`

	// Invert makes the rule apply to the packets that do not match.
	Invert      bool         `json:"invert,omitzero"`
	Source      netip.Prefix `json:"source,omitzero"`
	Destination netip.Prefix `json:"destination,omitzero"`
	// InLink and OutLink are names, as a rule may wait for a link to appear.
	InLink  string           `json:"in_link,omitzero"`
	OutLink string           `json:"out_link,omitzero"`
	TOS     uint8            `json:"tos,omitzero"`
	Mark    Optional[uint32] `json:"mark,omitzero"`
	// MarkMask has the bits of Mark that count. Absent means all of them.
	MarkMask         Optional[uint32] `json:"mark_mask,omitzero"`
	UIDs             Optional[Range]  `json:"uids,omitzero"`
	IPProtocol       uint8            `json:"ip_protocol,omitzero"` // such as 6 for TCP
	SourcePorts      Optional[Range]  `json:"source_ports,omitzero"`
	DestinationPorts Optional[Range]  `json:"destination_ports,omitzero"`

	// Action and Table may be left 0 in a new rule, to look in the main table.
	Action RuleAction `json:"action"`
	Table  uint32     `json:"table,omitzero"`
	// VRFTable matches the packets of any VRF, and looks in that VRF's table.
	VRFTable bool `json:"vrf_table,omitzero"`
	// Goto is the priority at which [RuleActionGoto] goes on.
	Goto uint32 `json:"goto,omitzero"`
	// The lookup passes over a route whose prefix is no longer than
	// SuppressPrefixLength, or whose link is in SuppressGroup.
	SuppressPrefixLength Optional[uint32] `json:"suppress_prefix_length,omitzero"`
	SuppressGroup        Optional[uint32] `json:"suppress_group,omitzero"`

	Protocol Protocol  `json:"protocol"`
	Flags    RuleFlags `json:"flags"`
	// Settings holds the rarer conditions, such as "tunnel_id" and "dscp".
	Settings Settings `json:"settings,omitzero"`
	// Omitted names what the kernel has and the model cannot hold.
	Omitted string `json:"omitted,omitzero"`
}

// Range is the numbers from First to Last, both included.
type Range struct {
	First uint32 `json:"first"`
	Last  uint32 `json:"last"`
}

// RuleFilter selects rules. Its zero value selects all of them.
type RuleFilter struct {
	Family Family
	Table  Optional[uint32]
}

// Match reports whether the filter selects the rule.
func (f *RuleFilter) Match(r *Rule) bool {
	return f.Family.includes(r.Family) && f.Table.admits(r.Table)
}

// RuleAction is what a rule does with a packet that it matches.
type RuleAction uint8

// The rule actions.
const (
	RuleActionLookup      RuleAction = 1 // goes on to the next rule if the table has no route
	RuleActionGoto        RuleAction = 2
	RuleActionNop         RuleAction = 3
	RuleActionBlackhole   RuleAction = 6
	RuleActionUnreachable RuleAction = 7
	RuleActionProhibit    RuleAction = 8
)

var ruleActionWords = words[RuleAction]{
	{RuleActionLookup, "lookup"}, {RuleActionGoto, "goto"}, {RuleActionNop, "nop"},
	{RuleActionBlackhole, "blackhole"}, {RuleActionUnreachable, "unreachable"}, {RuleActionProhibit, "prohibit"},
}

func (a RuleAction) String() string { return ruleActionWords.spell(a) }

// MarshalText writes the word, or the number of a value that has none.
func (a RuleAction) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads what MarshalText writes, in any letter case.
func (a *RuleAction) UnmarshalText(text []byte) error {
	return ruleActionWords.parse(a, "rule action", string(text))
}

// RuleFlags is a set of what the kernel reports about a rule.
type RuleFlags uint32

// The rule flags.
const (
	RuleFlagsUnresolved     RuleFlags = 1 << 2 // no rule has the priority of Goto
	RuleFlagsInLinkMissing  RuleFlags = 1 << 3
	RuleFlagsOutLinkMissing RuleFlags = 1 << 4
)

var ruleFlagsWords = words[RuleFlags]{
	{RuleFlagsUnresolved, "unresolved"}, {RuleFlagsInLinkMissing, "in_link_missing"}, {RuleFlagsOutLinkMissing, "out_link_missing"},
}

func (f RuleFlags) String() string { return ruleFlagsWords.joinBits(f) }

// MarshalJSON writes an array of words.
func (f RuleFlags) MarshalJSON() ([]byte, error) { return ruleFlagsWords.marshalBits(f) }

// UnmarshalJSON reads what MarshalJSON writes.
func (f *RuleFlags) UnmarshalJSON(data []byte) error {
	return ruleFlagsWords.unmarshalBits(f, "rule flag", data)
}
