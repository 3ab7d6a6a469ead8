package ingest

import (
	"net/netip"
	"slices"

	"nexus/internal/fault"
)

// special ranges are not the public internet, though netip does not call them private.
var special = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),      // this network
	netip.MustParsePrefix("100.64.0.0/10"),  // carrier-grade NAT
	netip.MustParsePrefix("192.0.0.0/24"),   // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"),  // benchmarks
	netip.MustParsePrefix("240.0.0.0/4"),    // reserved
	netip.MustParsePrefix("::/96"),          // IPv4-compatible
	netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
	netip.MustParsePrefix("2001::/32"),      // Teredo
	netip.MustParsePrefix("2002::/16"),      // 6to4
	netip.MustParsePrefix("fec0::/10"),      // site-local
}

// nat64 addresses hold an IPv4 address in their last four bytes.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// Public reports whether an address is on the public internet.
func Public(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if nat64.Contains(addr) {
		whole := addr.As16()
		addr = netip.AddrFrom4([4]byte(whole[12:]))
	}
	isSpecial := slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(addr) })
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !isSpecial
}

// checkPublic refuses the address, with its port, that a URL's host has led to.
func checkPublic(host, address string) error {
	if to, err := netip.ParseAddrPort(address); err == nil && Public(to.Addr()) {
		return nil
	}
	return fault.New(fault.Denied, "%s leads to a loopback or private address", host).
		WithHint("The owner can allow that with private_urls: true in SCHEMA.md.")
}
