package iproute2

import (
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// args is a cursor over the words of one command. Its first error sticks and
// ends the words, so that a parser checks once, after its loop.
type args struct {
	// session is for the options and the name files. Parsing touches no host.
	*session
	words []string
	// last is the word that was taken last.
	last string
	// anyCase lets keywords match in any letter case.
	anyCase bool
	// namedMaster is set once a master has been named.
	namedMaster bool
	err         error
}

func (a *args) more() bool { return len(a.words) > 0 }

// peek returns the next word without taking it, or "".
func (a *args) peek() string {
	if len(a.words) == 0 {
		return ""
	}
	return a.words[0]
}

// peekKeyword is peek for a word that is looked up among keywords.
func (a *args) peekKeyword() string {
	if a.anyCase {
		return strings.ToLower(a.peek())
	}
	return a.peek()
}

// next takes a word that must be there.
func (a *args) next() string {
	if len(a.words) == 0 {
		a.fail(cli.Exitf(statusUsage, "Command line is not complete. Try option \"help\"\n"))
		return ""
	}
	a.last, a.words = a.words[0], a.words[1:]
	return a.last
}

// nextKeyword is next for a value that is itself a keyword, such as "forever".
func (a *args) nextKeyword() string {
	if a.anyCase {
		return strings.ToLower(a.next())
	}
	return a.next()
}

// is takes the next word if it is one of the keywords.
func (a *args) is(keywords ...string) bool {
	word := a.peek()
	for _, keyword := range keywords {
		if word == keyword || a.anyCase && strings.EqualFold(word, keyword) {
			a.next()
			return true
		}
	}
	return false
}

// like takes the next word if it abbreviates one of the keywords.
func (a *args) like(keywords ...string) bool {
	// A short word in capitals is far more likely a link's name.
	const shortestInCapitals = 3
	return a.takeAbbreviation(keywords, a.anyCase && len(a.peek()) >= shortestInCapitals)
}

// verb is like for an object or a command, where no name can stand.
func (a *args) verb(keywords ...string) bool { return a.takeAbbreviation(keywords, a.anyCase) }

func (a *args) takeAbbreviation(keywords []string, anyCase bool) bool {
	word := a.peek()
	if anyCase {
		word = strings.ToLower(word)
	}
	for _, keyword := range keywords {
		if abbreviates(word, keyword) {
			a.next()
			return true
		}
	}
	return false
}

func (a *args) fail(err error) {
	if a.err == nil {
		a.err = err
	}
	a.words = nil
}

// done returns p, unless parsing has failed.
func (a *args) done(p plan) (plan, error) {
	if a.err != nil {
		return plan{}, a.err
	}
	return p, nil
}

// notNative refuses the word that was taken last.
func (a *args) notNative() { a.fail(cli.NotNative(a.last)) }

// wrong rejects the word that was taken last.
func (a *args) wrong(why string) { a.fail(wrongArgument(a.last, why)) }

// once rejects the word that was taken last if key already has a value.
func (a *args) once(key string, repeated bool) {
	if repeated {
		a.fail(cli.Exitf(statusUsage, "Error: duplicate \"%s\": \"%s\" is the second value.\n", key, a.last))
	}
}

// onceBare is once for a value whose keyword may be left out.
func (a *args) onceBare(key string, repeated bool) {
	if repeated {
		garbage := "a garbage"
		if a.since(613) {
			garbage = "garbage"
		}
		a.fail(cli.Exitf(statusUsage, "Error: either \"%s\" is duplicate, or \"%s\" is %s.\n", key, a.last, garbage))
	}
}

// unknownCommand is the end of an object's list of commands.
func (a *args) unknownCommand(object string) (plan, error) {
	if a.verb("help") {
		return plan{}, cli.NotNative(a.last)
	}
	return plan{}, cli.Exitf(statusUsage, "Command \"%s\" is unknown, try \"ip %s help\".\n", a.peek(), object)
}
