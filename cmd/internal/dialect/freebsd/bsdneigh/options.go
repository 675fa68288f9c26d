// Package bsdneigh is FreeBSD's wording of arp and ndp.
package bsdneigh

import (
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

type option struct {
	letter byte
	value  string
}

// getopt reads the leading options as getopt(3) does, given its list of letters.
// The complaint is the C library's, which comes before the tool's usage.
func getopt(tool string, args []string, letters string) (options []option, operands []string, complaint string) {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		cluster := args[0][1:]
		if args = args[1:]; cluster == "-" {
			break
		}
		for cluster != "" {
			letter := cluster[:1]
			o := option{letter: cluster[0]}
			cluster = cluster[1:]
			switch {
			case letter == ":" || !strings.Contains(letters, letter):
				return options, nil, fmt.Sprintf("%s: illegal option -- %s\n", tool, letter)
			case !strings.Contains(letters, letter+":"):
			case cluster != "":
				o.value, cluster = cluster, ""
			case len(args) > 0:
				o.value, args = args[0], args[1:]
			default:
				return options, nil, fmt.Sprintf("%s: option requires an argument -- %s\n", tool, letter)
			}
			options = append(options, o)
		}
	}
	return options, args, ""
}

// takeLibxo sets the printer's style from --libxo, which may stand anywhere,
// and returns the other arguments.
func takeLibxo(args []string, p *printer) (rest []string, err error) {
	for i := 0; i < len(args); i++ {
		settings, found := strings.CutPrefix(args[i], "--libxo")
		switch {
		case !found:
			rest = append(rest, args[i])
			continue
		case settings == "" && i+1 < len(args):
			i++
			settings = args[i]
		case strings.HasPrefix(settings, "="):
			settings = settings[1:]
		case !strings.HasPrefix(settings, ":"):
			return nil, cli.NotNative(args[i])
		}
		if !p.configure(settings) {
			return nil, cli.NotNative("--libxo " + settings)
		}
	}
	return rest, nil
}

// configure takes "json,pretty" or ":JP", and reports whether it knew it all.
func (p *printer) configure(settings string) bool {
	words := strings.Split(settings, ",")
	if letters, short := strings.CutPrefix(settings, ":"); short {
		words = strings.Split(letters, "")
	}
	spelled := func(word, long, short string) bool {
		return word == long && settings[0] != ':' || word == short && settings[0] == ':'
	}
	for _, word := range words {
		switch {
		case spelled(word, "pretty", "P"):
			p.pretty = true
		case spelled(word, "flush", "f"), spelled(word, "flush-line", "F"):
		case p.styleChosen: // libxo's rules for a second style are its own
			return false
		case spelled(word, "text", "T"):
			p.styleChosen = true
		case spelled(word, "json", "J"):
			p.style, p.styleChosen = styleJSON, true
		case spelled(word, "xml", "X"):
			p.style, p.styleChosen = styleXML, true
		default:
			return false
		}
	}
	return true
}
