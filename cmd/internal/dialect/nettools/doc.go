// Package nettools speaks as Linux's arp, ifconfig, netstat and route do in
// net-tools 2.10. Those tools print what /proc and ioctls tell them; this
// package derives the same from the model, and so from any host.
package nettools
