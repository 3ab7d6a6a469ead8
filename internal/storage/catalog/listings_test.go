package catalog

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"nexus/internal/storage/disk"
)

// largeVault has enough notes in one folder for its listing to be kept.
func largeVault(t *testing.T) *vault {
	v := newVault(t, nil)
	for i := range 100 {
		v.save(fmt.Sprintf("large/%02d.md", i), "# A")
	}
	if _, found := disk.WalkTree(v.Root, v.skips, nil); len(found) == 0 {
		t.Skip("a folder's stamp is not believed on this file system")
	}
	return v
}

func (v *vault) listings() disk.Listings { return readListings(v.File + listingsSuffix) }

func TestAListingIsKeptUnlessTheFolderWasReadJustAfterAChange(t *testing.T) {
	v := largeVault(t)
	_, found := disk.WalkTree(v.Root, v.skips, nil)
	changed := found["large/"].Changed

	v.walk(changed)
	if got := v.listings(); got != nil {
		t.Errorf("read at once: got %v, want none", got)
	}
	v.walk(changed + 1)
	if got := v.listings(); !reflect.DeepEqual(got, found) {
		t.Errorf("read later: got %v, want %v", got, found)
	}
}

func TestANewFileShowsThoughItsFolderHasAListingAndItsOldTime(t *testing.T) {
	v := largeVault(t)
	v.walk(math.MaxInt64)
	before, err := os.Stat(v.path("large"))
	v.check(err)
	v.save("large/new.md", "# New")
	for kept := v.listings()["large/"]; ; { // until the clock has ticked, as it has for a listing that is trusted
		v.check(os.Chtimes(v.path("large"), before.ModTime(), before.ModTime()))
		if _, found := disk.WalkTree(v.Root, v.skips, nil); found["large/"].Changed != kept.Changed {
			break
		}
	}
	if got, _ := v.load(); !strings.HasSuffix(got, "large/new.md=New") {
		t.Errorf("got %q, want the new note too", got)
	}
}

func TestListingsAreWrittenOnlyWhenThereIsANewOneAndTheVaultAllows(t *testing.T) {
	v := largeVault(t)
	v.Prepare = func() error { return errors.New("read-only") }
	v.walk(math.MaxInt64)
	if got := v.listings(); got != nil {
		t.Errorf("a read-only vault has %v, want none", got)
	}
	writes := 0
	v.Prepare = func() error {
		writes++
		return nil
	}
	v.walk(math.MaxInt64)
	v.walk(math.MaxInt64)
	if writes != 1 {
		t.Errorf("got %d writes, want 1", writes)
	}
}

func TestDamagedListingsAreNotUsed(t *testing.T) {
	v := newVault(t, nil)
	whole := encodeListings(disk.Listings{"": {Paths: []string{"a.md", "d"}}, "d/": {Paths: []string{"d/я.md"}}})
	for at := range whole {
		flipped := []byte(string(whole))
		flipped[at] ^= 1
		for _, damaged := range [][]byte{whole[:at], flipped} {
			v.check(os.WriteFile(v.File+listingsSuffix, damaged, 0o666))
			if got := v.listings(); len(got) > 0 {
				t.Errorf("%q gave %v, want none", damaged, got)
			}
		}
	}
}
