package vectors

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"nexus/internal/meaning/encoder"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/sealed"
)

// chain is the segments that follow each other without a gap, from the first save on. A segment's texts rely on
// the words of those before it, so what follows a lost one is of no use. Files never change, so readers take no lock.
type chain struct {
	dir      string
	segments []segment
	// unread is why the next segment, which may well be sound, could not be opened.
	unread error
}

const nameFormat = "%d-%d"

func (s segment) name() string { return fmt.Sprintf(nameFormat, s.first, s.last) }

func (c *chain) next() int {
	if len(c.segments) == 0 {
		return 0
	}
	return c.segments[len(c.segments)-1].last + 1
}

func (c *chain) load() {
	c.close()
	for range 3 { // a writer may merge the segments away between their listing and their opening
		if c.extend() {
			return
		}
	}
}

// extend adds the longest segments that go on from the end, and reports whether none had gone.
func (c *chain) extend() bool {
	var listed []segment
	for _, name := range disk.List(c.dir) {
		var s segment
		if _, err := fmt.Sscanf(name, nameFormat, &s.first, &s.last); err == nil && s.name() == name {
			listed = append(listed, s)
		}
	}
	slices.SortFunc(listed, func(a, b segment) int { return cmp.Or(a.first-b.first, b.last-a.last) })
	for _, s := range listed {
		if s.first != c.next() {
			continue
		}
		var err error
		switch s.File, err = openSegment(filepath.Join(c.dir, s.name())); {
		case err == nil:
			c.segments = append(c.segments, s)
		case disk.IsNotExist(err):
			c.close()
			return false
		case !sealed.IsDamage(err):
			c.unread = err
		}
	}
	return true
}

func (c *chain) close() {
	for _, s := range c.segments {
		s.Close()
	}
	c.segments, c.unread = nil, nil
}

// find returns the place of a key: its segment and its column.
func (c *chain) find(on shelf, key string) (segment, column int, found bool) {
	for i, s := range c.segments {
		if column, found := s.keys(on).Find(key); found {
			return i, column, true
		}
	}
	return 0, 0, false
}

func (c *chain) has(on shelf, key string) bool {
	_, _, found := c.find(on, key)
	return found
}

// read reports whether a key has a vector.
func (c *chain) read(on shelf, key string, into *encoder.Vector) bool {
	segment, column, found := c.find(on, key)
	if found {
		c.segments[segment].matrix(on).Get(column, into[:])
	}
	return found
}

// append saves a draft together with the last segments that are not much larger, up to most vectors in all.
// So the segments stay few, and a vector is seldom copied.
func (c *chain) append(d draft, most int) error {
	if d.size() == 0 {
		return nil
	}
	first := c.next()
	for _, s := range slices.Backward(c.segments) {
		if s.size() > 2*d.size() || s.size()+d.size() > most {
			break
		}
		d.addAll(s)
		first = s.first
	}
	return c.replaceFrom(first, d)
}

func (c *chain) replaceFrom(first int, d draft) error {
	if c.unread != nil {
		return c.unread
	}
	c.sweep()
	err := d.write(filepath.Join(c.dir, segment{first: first, last: c.next()}.name()))
	c.load()
	if c.unread == nil {
		c.sweep()
	}
	return err
}

// sweep deletes what is no part of the chain: merged and damaged segments, and the vectors of other models.
// Windows keeps a file that a reader has open, until a later sweep.
func (c *chain) sweep() {
	for _, name := range disk.List(c.dir) {
		if !slices.ContainsFunc(c.segments, func(s segment) bool { return s.name() == name }) {
			_ = os.RemoveAll(filepath.Join(c.dir, name))
		}
	}
	parent, own := filepath.Split(c.dir)
	for _, name := range disk.List(parent) {
		if name != own {
			_ = os.RemoveAll(filepath.Join(parent, name))
		}
	}
}
