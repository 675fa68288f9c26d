package iproute2

import "strings"

// isPlainPattern rules out named classes such as [[:digit:]].
func isPlainPattern(pattern string) bool {
	_, inside, _ := strings.Cut(pattern, "[")
	return !strings.Contains(inside, "[:") && !strings.Contains(inside, "[.") && !strings.Contains(inside, "[=")
}

// matchPattern matches a shell pattern byte by byte. path.Match will not do: it
// reads runes, stops at a slash and has no [!a].
func matchPattern(pattern, text string) bool {
	starred, afterStar, retry := false, "", ""
	for text != "" || pattern != "" {
		if rest, ok := strings.CutPrefix(pattern, "*"); ok {
			starred, afterStar, retry, pattern = true, rest, text, rest
			continue
		}
		if text != "" && pattern != "" {
			if rest, ok := matchByte(pattern, text[0]); ok {
				pattern, text = rest, text[1:]
				continue
			}
		}
		if !starred || retry == "" {
			return false
		}
		retry = retry[1:]
		pattern, text = afterStar, retry
	}
	return true
}

// matchByte matches the pattern's first element, and returns what follows it.
func matchByte(pattern string, c byte) (rest string, ok bool) {
	switch pattern[0] {
	case '?':
		return pattern[1:], true
	case '[':
		if rest, member, closed := matchSet(pattern[1:], c); closed {
			return rest, member
		}
	}
	literal, rest := cutLiteral(pattern)
	return rest, literal == c && pattern != `\`
}

func matchSet(set string, c byte) (rest string, member, closed bool) {
	negated := set != "" && (set[0] == '!' || set[0] == '^')
	if negated {
		set = set[1:]
	}
	for first := true; set != ""; first = false {
		if set[0] == ']' && !first {
			return set[1:], member != negated, true
		}
		var low byte
		low, set = cutLiteral(set)
		high := low
		if len(set) > 1 && set[0] == '-' && set[1] != ']' {
			high, set = cutLiteral(set[1:])
		}
		member = member || low <= c && c <= high
	}
	return "", false, false
}

func cutLiteral(pattern string) (byte, string) {
	if pattern[0] == '\\' && len(pattern) > 1 {
		return pattern[1], pattern[2:]
	}
	return pattern[0], pattern[1:]
}
