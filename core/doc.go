// Package core is ifkit's model of a host's network, the same on Linux and
// FreeBSD: links, addresses, neighbours and routes, the filters that select
// them, the changes that edit them, and the cache that names their links.
//
// It never calls a kernel. Package ifkit opens a host and fills the model.
//
// Names, labels and aliases are the kernel's bytes. They need not be UTF-8,
// and may hold control characters.
//
// Structs may gain fields, so write their literals with field names.
package core
