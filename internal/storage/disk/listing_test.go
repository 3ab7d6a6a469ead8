package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// largeFolder returns a root whose folder "large/" is worth a listing, and the listings of a walk of it.
func largeFolder(t *testing.T) (root string, known Listings) {
	t.Parallel()
	files := []string{"small/a.md"}
	for i := range fewNames {
		files = append(files, fmt.Sprintf("large/%02d.md", i))
	}
	root = folderWith(t, files...)
	// A later change shows in the folder's stamp, however coarse the clock is.
	check(t, os.Chtimes(filepath.Join(root, "large"), longAgo, longAgo))
	_, known = WalkTree(root, skipNothing, nil)
	if len(known) == 0 {
		t.Skip("a folder's stamp is not believed on this file system")
	}
	return root, known
}

var longAgo = time.Unix(1e9, 0)

func TestALargeFolderWithItsKnownStampIsNotRead(t *testing.T) {
	root, known := largeFolder(t)
	if len(known) != 1 {
		t.Errorf("got %d listings, want that of the large folder alone", len(known))
	}
	known["large/"] = Listing{known["large/"].Stamp, []string{"large/07.md"}}
	tree, _ := WalkTree(root, skipNothing, known)
	want := []string{"large/07.md", "small/a.md"}
	if got := pathsOf(tree); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAKnownListingHidesNoChange(t *testing.T) {
	for name, change := range map[string]func(dir string) error{
		"an edit":      func(dir string) error { return os.WriteFile(dir+"07.md", []byte("other"), 0o666) },
		"a new file":   func(dir string) error { return os.WriteFile(dir+"new.md", nil, 0o666) },
		"a new folder": func(dir string) error { return WriteCache(dir+"new/a.md", nil) },
		"a removal":    func(dir string) error { return os.Remove(dir + "07.md") },
		"a rename":     func(dir string) error { return os.Rename(dir+"07.md", dir+"new.md") },
		"a move in":    func(dir string) error { return os.Rename(dir+"../small/a.md", dir+"a.md") },
	} {
		t.Run(name, func(t *testing.T) {
			root, known := largeFolder(t)
			check(t, change(root+"/large/"))

			tree, _ := WalkTree(root, skipNothing, known)
			var got []Item
			for item := range tree.All {
				got = append(got, *item)
			}
			if want := Walk(root, skipNothing); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}
