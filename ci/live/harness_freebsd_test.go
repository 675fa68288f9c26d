package live

const (
	// quietHost keeps new interfaces from making addresses and traffic of their own.
	quietHost    = "sysctl net.inet6.ip6.auto_linklocal=0 net.inet6.ip6.dad_count=0"
	defaultState = `arp -an | sed -E 's/expires in [0-9]+/expires in N/'
ndp -an | sed -E 's/ [0-9][0-9dhms]*s +/ N /'`
)
