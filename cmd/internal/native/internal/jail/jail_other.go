//go:build !freebsd

package jail

import "errors"

// Attach fails, as only FreeBSD has jails.
func Attach(string) error { return errors.New("--jail is for FreeBSD; Linux has --netns") }
