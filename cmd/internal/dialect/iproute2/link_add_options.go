package iproute2

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// kindGrammar is what may follow "type KIND". A word that it lacks, most
// abbreviations among them, is left to ip.
type kindGrammar struct {
	options [][]linkOption
	// family is that of a tunnel's ends, if it has only one.
	family core.Family
	// lastCounts lets an option repeat. Other kinds have a complaint or a rule of their own for each.
	lastCounts bool
	// restsOnParent is set if the kernel heeds "link NAME".
	restsOnParent bool
	// finish checks the options against each other, and adds ip's defaults. As in
	// ip, it does not run if there are no options.
	finish func(*kindWords)
	since  profile.Version
}

// linkOption is one keyword.
type linkOption struct {
	keyword string
	// take reads the option's value, if it has one.
	take    func(*kindWords, *linkOption)
	setting *setting.Definition
	// also is a second setting that take may need.
	also *setting.Definition
	// most is the largest number, and why the complaint about another.
	most uint64
	why  string
	// words are the values. "typed=stored" is one that the model spells differently.
	words []string
	// abbreviable is set where no earlier keyword of ip's is missing from the table.
	abbreviable bool
	// negatable lets "no" before the keyword switch it off.
	negatable bool
	since     profile.Version
}

const (
	most8  = 1<<8 - 1
	most16 = 1<<16 - 1
	most20 = 1<<20 - 1
	most24 = 1<<24 - 1
	most32 = 1<<32 - 1
	most64 = 1<<64 - 1
)

// kindWords is the options of one command.
type kindWords struct {
	a        *args
	grammar  *kindGrammar
	settings core.Settings
	// links are the settings whose values are still names.
	links   []namedLink
	peer    *linkWords
	warning string
	// given has each option's setting, even if its value needs none to be sent.
	given []*setting.Definition
	// negated is set while an option that began with "no" is taken.
	negated bool
	// endFamily is that of the ends so far.
	endFamily core.Family
	// forPeer is set once a netkit's options have turned to its peer.
	forPeer bool
}

type namedLink struct {
	setting *setting.Definition
	name    string
	// missing is ip's complaint if there is no such link.
	missing func(name string) error
}

func parseKindWords(a *args, grammar *kindGrammar) *kindWords {
	k := &kindWords{a: a, grammar: grammar}
	if grammar == nil || !a.since(grammar.since) {
		a.notNative()
		return k
	}
	if !a.more() {
		return k
	}
	k.endFamily = grammar.family
	for a.more() {
		option := k.nextOption()
		if option == nil {
			a.fail(cli.NotNative(a.peek()))
			return k
		}
		keyword := a.last
		repeated := option.setting != nil && k.wasGiven(option.setting)
		if repeated && !grammar.lastCounts {
			a.fail(cli.NotNative(keyword))
		}
		k.given = append(k.given, option.setting)
		option.take(k, option)
	}
	if grammar.finish != nil && a.err == nil {
		grammar.finish(k)
	}
	return k
}

func (k *kindWords) nextOption() *linkOption {
	a := k.a
	for _, options := range k.grammar.options {
		for i := range options {
			option := &options[i]
			if !a.since(option.since) {
				continue
			}
			k.negated = option.negatable && a.is("no"+option.keyword)
			if k.negated || a.is(option.keyword) || option.abbreviable && a.like(option.keyword) {
				return option
			}
		}
	}
	return nil
}

func (k *kindWords) resolveSettings(s *session) (core.Settings, error) {
	settings := slices.Clip(k.settings)
	for _, named := range k.links {
		link, err := s.findLink(named.name)
		if err != nil {
			return nil, err
		}
		if link.Index == 0 {
			return nil, named.missing(named.name)
		}
		settings = append(settings, core.Setting{Name: named.setting.Name, Number: uint64(link.Index)})
	}
	return settings, nil
}

func (k *kindWords) wasGiven(definition *setting.Definition) bool {
	return slices.Contains(k.given, definition)
}

func (k *kindWords) value(definition *setting.Definition) core.Setting {
	found, _ := k.settings.Lookup(definition.Name)
	return found
}

func (k *kindWords) isOn(definition *setting.Definition) bool { return k.value(definition).Number != 0 }

func (k *kindWords) put(definition *setting.Definition, number uint64, text string) {
	if !definition.Repeats {
		k.settings = slices.DeleteFunc(k.settings, func(old core.Setting) bool { return old.Name == definition.Name })
	}
	k.settings = append(k.settings, core.Setting{Name: definition.Name, Number: number, Text: text})
}

// putDefault is for a value that ip sends unless told otherwise, and that is not the kernel's default.
func (k *kindWords) putDefault(definition *setting.Definition, number uint64, text string) {
	if _, has := k.settings.Lookup(definition.Name); !has {
		k.put(definition, number, text)
	}
}

func (k *kindWords) complain(message string) { k.a.fail(failf(statusFailed, "%s\n", message)) }

// The ways to take a value.

func (k *kindWords) flag(o *linkOption) {
	value := uint64(1)
	if k.negated {
		value = 0
	}
	k.put(o.setting, value, "")
	if o.also != nil {
		k.given = append(k.given, o.also)
		k.put(o.also, value, "")
	}
}

func (k *kindWords) onOff(o *linkOption) {
	value := slices.Index([]string{"off", "on"}, k.a.nextKeyword())
	if value < 0 {
		k.a.notNative()
	}
	k.put(o.setting, uint64(max(value, 0)), "")
}

// number takes a number, or the first of the words for 0.
func (k *kindWords) number(o *linkOption) {
	if len(o.words) > 0 && k.a.is(o.words[0]) {
		k.put(o.setting, 0, "")
		return
	}
	why := cmp.Or(o.why, "invalid "+o.keyword)
	n := k.a.number(bits.Len64(o.most), why)
	if n > o.most {
		k.a.wrong(why)
	}
	k.put(o.setting, n, "")
}

// word takes one of the words. Any other is left to ip, which knows more or has its own complaint.
func (k *kindWords) word(o *linkOption) {
	value := k.a.nextKeyword()
	for _, word := range o.words {
		if typed, stored, _ := strings.Cut(word, "="); typed == value {
			k.put(o.setting, 0, cmp.Or(stored, typed))
			return
		}
	}
	k.a.notNative()
}

// wordOrIndex is word that also takes a word's position in the list.
func (k *kindWords) wordOrIndex(o *linkOption) {
	for i, word := range o.words {
		if k.a.is(strconv.Itoa(i)) {
			k.put(o.setting, 0, word)
			return
		}
	}
	k.word(o)
}

// itself is for a keyword that is its setting's value.
func (k *kindWords) itself(o *linkOption) { k.put(o.setting, 0, o.keyword) }

func (k *kindWords) underlay(o *linkOption) {
	k.links = append(k.links, namedLink{o.setting, k.a.next(), func(name string) error {
		return cli.Exitf(statusUsage, "Cannot find device \"%s\"\n", name)
	}})
}
