package systool

import (
	"hash/fnv"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A wrapper in the tool's place may call the link, which would call the wrapper
// for ever. So the environment lists the programs that a command has been handed
// to, and a link that finds itself called back passes them over.
const visitsVariable = "IFKIT_HANDED_TO"

// mostVisits ends the loop through a wrapper that alters the arguments each
// time. A few visits are no loop: "ip netns exec" runs commands that call ip.
const mostVisits = 4

// visits has a word FINGERPRINT:PATH for each hand-over.
type visits string

func (v visits) leadsBack(tool fs.FileInfo, command string) bool {
	count := 0
	for visit := range strings.FieldsSeq(string(v)) {
		visitedWith, path, _ := strings.Cut(visit, ":")
		if info, err := os.Stat(path); err != nil || !os.SameFile(info, tool) {
			continue
		}
		count++
		if visitedWith == command || count == mostVisits {
			return true
		}
	}
	return false
}

func fingerprint(args []string) string {
	hash := fnv.New32a()
	for _, arg := range args {
		_, _ = hash.Write(append([]byte(arg), 0)) // a hash never fails
	}
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}

// environment is the process's own, with this visit added. iproute2 and BusyBox
// call no link back, and pass their environment on, so theirs is left as it is.
func (t *Tool) environment(command string) []string {
	if t.kind == iproute2 || t.kind == busyBox {
		return os.Environ()
	}
	others := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, visitsVariable+"=") })
	return append(others, visitsVariable+"="+strings.TrimSpace(os.Getenv(visitsVariable)+" "+command+":"+t.Path))
}
