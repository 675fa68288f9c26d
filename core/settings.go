package core

// Setting is one named parameter of a driver or a route. Each kernel release
// adds some, so they are a list and not the fields of a struct. A parameter is
// either a number (a switch is 0 or 1) or a text (an address is in its usual
// spelling).
type Setting struct {
	Name   string `json:"name"`
	Number uint64 `json:"number,omitzero"`
	Text   string `json:"text,omitzero"`
}

// Settings is a list of parameters. A name may repeat.
type Settings []Setting

// Lookup returns the first parameter with the name.
func (s Settings) Lookup(name string) (Setting, bool) {
	for _, setting := range s {
		if setting.Name == name {
			return setting, true
		}
	}
	return Setting{}, false
}
