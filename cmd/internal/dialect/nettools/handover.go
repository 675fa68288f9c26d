package nettools

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// invalid hands the command over if it may be, since the system's tool could be
// newer. Otherwise it ends the command as net-tools does.
func invalid(status int, format string, args ...any) error {
	return cli.Syntax(cli.Exitf(status, format, args...))
}

// leaveToTheTool hands a listing over, if it may be, where the C library would
// make the system's tool print something else.
func leaveToTheTool(env *cli.Env, numeric bool) error {
	if !env.CanHandOver() {
		return nil
	}
	if isTranslated(env.Getenv, "/usr/share/locale") {
		return cli.NotNative("LANG")
	}
	if numeric {
		return nil
	}
	if nsswitch, _ := os.ReadFile("/etc/nsswitch.conf"); hasOtherNameSources(string(nsswitch)) { // the file is optional
		return cli.NotNative("nsswitch.conf")
	}
	return nil
}

// isTranslated reports whether net-tools has messages in the user's language.
func isTranslated(getenv func(string) string, catalogs string) bool {
	locale := cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG"), "C")
	if locale == "C" || locale == "POSIX" {
		return false
	}
	for name := range strings.SplitSeq(cmp.Or(getenv("LANGUAGE"), locale), ":") {
		name, _, _ = strings.Cut(name, "@")
		regional, _, _ := strings.Cut(name, ".")
		language, _, _ := strings.Cut(regional, "_")
		if exists(catalogs+"/"+regional+"/LC_MESSAGES/net-tools.mo") || exists(catalogs+"/"+language+"/LC_MESSAGES/net-tools.mo") {
			return true
		}
	}
	return false
}

// hasOtherNameSources reports whether host names come from more than /etc/hosts and DNS.
func hasOtherNameSources(nsswitch string) bool {
	for line := range strings.Lines(nsswitch) {
		if sources, ok := strings.CutPrefix(strings.TrimSpace(line), "hosts:"); ok {
			return slices.ContainsFunc(fieldsBeforeComment(sources), func(source string) bool {
				return source != "files" && source != "dns" && source[0] != '['
			})
		}
	}
	return false
}

// hasOldProtocols reports whether links may have addresses that only ioctls tell.
func hasOldProtocols() bool {
	return slices.ContainsFunc([]string{"/proc/net/atalk", "/proc/net/ipx", "/proc/net/econet"}, exists)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
