package modeljson

import (
	"encoding/json"
	"testing"
	"unicode/utf8"
)

func FuzzTheScannerAcceptsWhatPackageJSONDoes(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e+3,true,null,"\u00e9\\"],"b":{}}`, `[1,]`, `{"a" 1}`, `{,}`, `01`, `-`, `1.`, `1e`, `"\x"`, "\"\n\"", `tru`, `[[]`, `"\`, ` [ ] `,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		s := Scanner{Text: append(text[:len(text):len(text)], ' ')} // which ends a number
		_, err := s.Raw()
		_, atEnd := s.Peek()
		if got, want := err == nil && atEnd != nil, json.Valid(text) && utf8.Valid(text); got != want {
			t.Errorf("%q: got valid %v (%v), want %v", text, got, err, want)
		}
	})
}
