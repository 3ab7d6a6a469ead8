package vault

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Locate turns a path that a user typed into the real path from the vault's
// root: backslashes, "..", symlinks, and the case and Unicode form of what
// exists. The file need not exist. A path that leaves the vault is refused.
func (v *Vault) Locate(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" || strings.ContainsRune(typed, 0) {
		return "", fault.New(fault.Usage, "%q is not a path", typed)
	}
	name := path.Clean(strings.ReplaceAll(typed, `\`, "/"))
	native := filepath.FromSlash(name)
	at := v.Root
	switch {
	case filepath.IsAbs(native):
		volume := filepath.VolumeName(native)
		at = volume + separator
		name = strings.TrimPrefix(name[len(volume):], "/")
	case filename.Within(name, ".."), isAbsoluteSomewhere(name):
		return "", outside(typed)
	}
	for part := range strings.SplitSeq(name, "/") {
		at = filepath.Join(at, nameOnDisk(at, part))
		if !disk.Exists(at) {
			continue
		}
		resolved, err := filepath.EvalSymlinks(at)
		if err != nil {
			return "", fault.New(fault.Denied, "%s goes through a symlink that leads nowhere, or in a loop", typed).
				WithHint("Use the real path.")
		}
		if disk.IsSymlink(resolved) && strings.HasPrefix(resolved, v.Root+separator) { // Go follows no junction
			return "", fault.New(fault.Denied, "%s goes through a junction", typed).WithHint("Use the real path.")
		}
		at = resolved
	}
	rel, err := filepath.Rel(v.Root, at)
	if err != nil || rel == ".." || strings.HasPrefix(rel, ".."+separator) {
		return "", outside(typed)
	}
	return filepath.ToSlash(rel), nil
}

const separator = string(filepath.Separator)

// isAbsoluteSomewhere matches /a and C:/a, of which each system takes only one for absolute.
func isAbsoluteSomewhere(name string) bool {
	return name[0] == '/' || strings.HasPrefix(name[1:], ":/")
}

func outside(typed string) error {
	return fault.New(fault.Denied, "%s is outside the vault", typed).
		WithHint("Give a path from the vault's root, such as wiki/concepts/name.md.")
}

// nameOnDisk returns name as it is spelled in dir, if something there has it.
func nameOnDisk(dir, name string) string {
	// Where the file system tells cases apart, a name that exists is the spelling.
	other := swapCase(name)
	if other != name && disk.Exists(filepath.Join(dir, name)) && !disk.Exists(filepath.Join(dir, other)) {
		return name
	}
	found := name
	folded := filename.Fold(name)
	for _, have := range disk.List(dir) {
		if have == name {
			return name
		}
		if filename.Fold(have) == folded {
			found = have
		}
	}
	return found
}

// swapCase returns an ASCII name in another case. Any other name may have
// several forms, so it comes back as it is.
func swapCase(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r > 127 }) {
		return name
	}
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}

// Read returns the bytes of the file at a path from the vault's root. It follows
// no symlink out of the vault, and does not read .git or .nexus.
func (v *Vault) Read(file string) ([]byte, error) {
	resolved, err := filepath.EvalSymlinks(v.store.Path(file))
	switch {
	case disk.IsNotExist(err) && v.absent.Has(file):
		return nil, store.LeftOutError(file)
	case disk.IsNotExist(err):
		return nil, noSuchFile(file)
	case os.IsPermission(err):
		return nil, err
	}
	rel, inside := strings.CutPrefix(resolved, v.Root+separator)
	rel = filepath.ToSlash(rel)
	if err != nil || !inside || isInternal(rel) {
		return nil, fault.New(fault.Denied, "%s is not a file of the vault", file)
	}
	info, err := os.Stat(resolved)
	switch {
	case err != nil:
		return nil, err
	case !disk.TypeOf(info).IsRegular():
		return nil, fault.New(fault.NotFound, "%s is not a file", file).
			WithHint("For a folder, use %s.", message.Verb("ls").With("in", file))
	case info.Size() > note.MaxSourceBytes:
		return nil, fault.New(fault.Invalid, "%s is over the limit of 90 MiB", file)
	}
	data, err := v.store.Read(rel)
	if err == nil && data == nil {
		return nil, noSuchFile(file)
	}
	return data, err
}

func noSuchFile(file string) error { return fault.New(fault.NotFound, "there is no file %s", file) }

// isInternal reports whether a path leads through a .git or a .nexus, at any depth.
func isInternal(file string) bool {
	folded := "/" + filename.Fold(file) + "/"
	return strings.Contains(folded, "/.git/") || strings.Contains(folded, "/.nexus/")
}

// Find returns the path of the file that a user means by a page: a path, or a
// name as in a wikilink. A name that fits several files equally is refused.
func (s *Snapshot) Find(page string) (string, error) {
	name := strings.TrimSpace(page)
	if links := note.LinksIn(name); len(links) == 1 && strings.HasPrefix(name, "[[") {
		name = links[0].Name()
	}
	if s.File(name) != nil {
		return name, nil
	}
	name, err := s.Locate(name)
	if err != nil {
		return "", err
	}
	for _, hidden := range []string{name, name + ".md"} {
		if filename.Hidden(hidden) && name != "." && disk.Exists(s.store.Path(hidden)) {
			return hidden, nil
		}
	}
	f, tied := s.Resolve("", name)
	if len(tied) > 0 {
		paths := make([]string, len(tied))
		for i, f := range tied {
			paths[i] = f.Path
		}
		return "", fault.New(fault.Usage, "%q fits several files: %s", page, message.List(paths, 10)).
			WithHint("Give the path of one.")
	}
	if f != nil {
		return f.Path, nil
	}
	notFound := fault.New(fault.NotFound, "there is no page %q", page)
	if guess := s.Guess(name); guess.File != nil {
		return "", notFound.WithHint("Did you mean %s?", guess.File.Path)
	}
	return "", notFound.WithHint("Look for it with %s or %s.", message.Verb("search"), message.Verb("ls"))
}

// Find is Snapshot.Find for a caller that needs nothing else of a snapshot. It
// goes by the files' names alone, unless it has to suggest another.
func (v *Vault) Find(page string) (string, error) {
	paths := disk.Names(v.Root)
	slices.Sort(paths)
	named := &Snapshot{Vault: v, files: make([]*File, len(paths))}
	files := make([]File, len(paths))
	for i, path := range paths {
		files[i] = File{Path: path, vault: v}
		named.files[i] = &files[i]
	}
	if file, err := named.Find(page); err == nil {
		return file, nil
	}
	return v.Snapshot().Find(page)
}

// IsFolder reports whether a path from the vault's root is a folder, even an empty one.
func (v *Vault) IsFolder(folder string) bool {
	info, err := os.Stat(v.store.Path(folder))
	return err == nil && info.IsDir()
}
