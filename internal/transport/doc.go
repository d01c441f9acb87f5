// Package transport solves discrete optimal transport problems exactly.
package transport
