package catalog

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"strings"

	"nexus/internal/storage/disk"
)

// The listings of the large folders have a file beside the cache: a header, a checksum, then for each
// folder its stamp, the length of its text, and that text, which is the folder and its paths.
const (
	listingsSuffix = ".folders"
	listingsHeader = "nexus folders 1\n"
	betweenPaths   = "\x00"
)

type listingHeader struct {
	disk.Stamp
	TextSize uint32
}

// readListings returns none if the file is missing, of another version or damaged.
func readListings(file string) disk.Listings {
	data, _, _ := disk.Read(file)
	rest, ok := bytes.CutPrefix(data, []byte(listingsHeader))
	if !ok || len(rest) < crc32.Size || crc32.ChecksumIEEE(rest[crc32.Size:]) != le.Uint32(rest) {
		return nil
	}
	listings := disk.Listings{}
	for rest = rest[crc32.Size:]; len(rest) > 0; {
		var header listingHeader
		size, err := binary.Decode(rest, le, &header)
		if err != nil {
			return nil
		}
		text := shared(rest[size:][:header.TextSize])
		paths := strings.Split(text, betweenPaths)
		listings[paths[0]] = disk.Listing{Stamp: header.Stamp, Paths: paths[1:]}
		rest = rest[size+len(text):]
	}
	return listings
}

func encodeListings(listings disk.Listings) []byte {
	var body []byte
	for folder, listing := range listings {
		text := folder + betweenPaths + strings.Join(listing.Paths, betweenPaths)
		body, _ = binary.Append(body, le, listingHeader{listing.Stamp, uint32(len(text))}) // its size is fixed
		body = append(body, text...)
	}
	return append(le.AppendUint32([]byte(listingsHeader), crc32.ChecksumIEEE(body)), body...)
}

// walk looks at every file, and keeps the listing of each large folder that last changed before trusted.
func (o Options) walk(trusted int64) *disk.Tree {
	file := o.File + listingsSuffix
	known := readListings(file)
	tree, found := disk.WalkTree(o.Root, o.skips, known)
	maps.DeleteFunc(found, func(_ string, listing disk.Listing) bool { return listing.Changed >= trusted })
	if hasNews(found, known) && o.Prepare() == nil {
		_ = disk.WriteCache(file, encodeListings(found)) // the vault may be read-only
	}
	return tree
}

func hasNews(found, known disk.Listings) bool {
	for folder, listing := range found {
		if listing.Stamp != known[folder].Stamp {
			return true
		}
	}
	return false
}
