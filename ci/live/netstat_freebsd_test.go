package live

import "testing"

func TestBSDNetstatRoutes(t *testing.T) {
	bsdnetSame(t, bsdnetHost(t), "netstat -rn", "netstat -rnW", "netstat -rn -4", "netstat -rnW6", "netstat -nr -f inet",
		"netstat -rn -F 1", "netstat -rnW -F2", "netstat -rn -F 99", "netstat -rn -f inet6 -F 3", "netstat -rnn",
		"netstat --libxo json -nWr", "netstat -rn --libxo xml", "netstat --libxo json,pretty -rn -F 2", "netstat --libxo json,pretty -rn6 -F 3")
}

func TestBSDNetstatCounters(t *testing.T) {
	h := bsdnetHost(t)
	h.sh(t, "ping -c 1 127.0.0.1")
	bsdnetSame(t, h, "netstat -in", "netstat -inW", "netstat -in -4", "netstat -inW4", "netstat -inW6", "netstat -inbd",
		"netstat -in -f link", "netstat -nI wan0", "netstat -nbW -I vpn0", "netstat -nI nope0", "netstat -irn",
		"netstat -i -n -W -b -d --libxo json", "netstat -in --libxo xml,pretty", "netstat -nI nope0 --libxo json,pretty")
}

// The lab has no name server, so names come from the hosts file alone.
func TestBSDNetstatNames(t *testing.T) {
	bsdnetSame(t, bsdHost(t), "netstat -r", "netstat -rW", "netstat -i -f link", "route get 127.0.0.1", "route get localhost")
}
