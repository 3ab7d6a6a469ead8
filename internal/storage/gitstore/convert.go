package gitstore

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/gitrules"
)

// unmarkedEndings is what core.autocrlf and core.eol do to a file with no attributes.
func (r *Repo) unmarkedEndings() gitrules.Endings {
	if r.config.isOn("core.autocrlf") {
		onlyOnInput := strings.EqualFold(r.config["core.autocrlf"], "input")
		return gitrules.Endings{Normalized: true, Guessed: true, CRLF: !onlyOnInput}
	}
	switch strings.ToLower(r.config["core.eol"]) {
	case "crlf":
		return gitrules.Endings{CRLF: true}
	case "lf":
		return gitrules.Endings{}
	}
	return gitrules.Endings{CRLF: runtime.GOOS == "windows"}
}

// Conversion returns what git does to a file.
func (w *WorkTree) Conversion(file string) gitrules.Conversion {
	return w.attributes().Conversion(w.repo.gitPath(file), w.repo.unmarkedEndings())
}

// IsStandIn reports whether a file's bytes are the LFS pointer or the git-crypt ciphertext that git holds for it.
func (w *WorkTree) IsStandIn(file string, data []byte) bool {
	isPointer := bytes.HasPrefix(data, []byte("version https://git-lfs"))
	isCiphertext := bytes.HasPrefix(data, []byte("\x00GITCRYPT"))
	return (isPointer || isCiphertext) && w.Conversion(file).Filter != "" && w.IsStaged(file, data)
}

// LosesFilter reports whether a copy of a file would be stored without the filter that may be encrypting it.
func (w *WorkTree) LosesFilter(original, copied string) bool {
	filter := Filter{Name: w.Conversion(original).Filter}
	return filter.MayHide() && w.Conversion(copied).Filter != filter.Name
}

// Attribute returns one of a file's attributes.
func (w *WorkTree) Attribute(file, name string) gitrules.State {
	return w.attributes().Of(w.repo.gitPath(file))[name]
}

// Filter is a driver that the attributes name.
type Filter struct {
	Name string
	// Configured is false where git has no command for it, and stores the files as they are.
	Configured bool
}

// Encrypts goes by the name, as of git-crypt and transcrypt. Such a filter is
// missing from a clone that is locked, where git would store the plain text.
func (f Filter) Encrypts() bool { return strings.Contains(strings.ToLower(f.Name), "crypt") }

// MayHide is true of every filter but LFS, which is known to hide nothing.
func (f Filter) MayHide() bool { return f.Name != "" && f.Name != "lfs" }

func (r *Repo) filter(name, direction string) Filter {
	hasCommand := r.config["filter."+name+"."+direction] != ""
	hasProcess := r.config["filter."+name+".process"] != ""
	return Filter{Name: name, Configured: hasCommand || hasProcess}
}

// Filters lists those that the attribute files name.
func (w *WorkTree) Filters() (filters []Filter) {
	var folders []string
	for _, tracked := range w.TrackedIn(".") {
		if folder, name := path.Split(tracked.Path); name == gitrules.AttributesFile {
			folders = append(folders, folder)
		}
	}
	for _, name := range w.attributes().Filters(folders...) {
		filters = append(filters, w.repo.filter(name, "clean"))
	}
	return filters
}

// KeepsRev reports whether the id of a file's blob is also the rev of what a checkout writes.
func (t Tree) KeepsRev(file string) bool {
	c := t.Conversion(file)
	return !t.repo.isSHA256() && !c.NeedsGit() && !c.Endings.CRLF
}

func (r *Repo) withStoredEndings(c gitrules.Conversion, data []byte, earlier Entry) []byte {
	return c.Endings.Stored(data, func() []byte {
		blob, _ := r.Blob(earlier.Blob) // if there is none, the file is new
		return blob
	})
}

// convert has git run a conversion. By itself git passes over a filter that
// fails, and would store plain text or check out ciphertext.
func (r *Repo) convert(file string, c gitrules.Conversion, direction string, conversion call) ([]byte, error) {
	if r.access.Way == Refused {
		return nil, r.access.Refusal
	}
	if !Installed() {
		return nil, needsGit(fmt.Sprintf("%s has the attributes %s", file, c.Describe()))
	}
	conversion.settings = []string{durably, "core.safecrlf=false"}
	if r.filter(c.Filter, direction).Configured {
		conversion.settings = append(conversion.settings, "filter."+c.Filter+".required=true")
	}
	out, err := r.run(conversion)
	if err != nil {
		return nil, fault.New(fault.Failed,
			"git cannot convert %s, which has the attributes %s: %v", file, c.Describe(), err).
			WithHint("Nothing was changed. Mend that, and try again.")
	}
	return out, nil
}

// clean returns the id of the blob that git makes of a file's bytes.
func (r *Repo) clean(file string, data []byte, c gitrules.Conversion, flags ...string) (string, error) {
	if filter := r.filter(c.Filter, "clean"); filter.Encrypts() && !filter.Configured {
		return "", fault.New(fault.Failed,
			"%s is to be encrypted by the filter %s, which is not set up in this clone", file, c.Filter).
			WithHint("Nothing was changed. Unlock the clone, and try again.")
	}
	as, done, err := r.pathWith(file, c)
	if err != nil {
		return "", err
	}
	defer done()
	args := append([]string{"hash-object", "--stdin", "--path=" + as}, flags...)
	id, err := r.convert(file, c, "clean", call{args: args, stdin: bytes.NewReader(data)})
	return string(bytes.TrimSpace(id)), err
}

// CheckOut returns the file that git makes of an entry under a conversion. A submodule has none.
func (r *Repo) CheckOut(file string, e Entry, c gitrules.Conversion) ([]byte, error) {
	if !e.Exists() || e.Mode == Submodule {
		return nil, nil
	}
	if e.Mode == Symlink {
		c = gitrules.Conversion{}
	}
	if !c.NeedsGit() {
		blob, err := r.Blob(e.Blob)
		return c.Endings.CheckedOut(blob), err
	}
	as, done, err := r.pathWith(file, c)
	if err != nil {
		return nil, err
	}
	defer done()
	data, err := r.convert(file, c, "smudge", call{args: []string{"cat-file", "--filters", "--path=" + as, e.Blob}})
	if err != nil {
		return nil, err
	}
	return append([]byte{}, data...), nil
}

// pathWith returns a path to which git gives a conversion. Git goes by the
// attribute files on disk, and those of an old commit, of a pull or of a move
// may differ. Then the path lies under a folder with a rule of its own.
func (r *Repo) pathWith(file string, c gitrules.Conversion) (as string, done func(), err error) {
	if r.WorkTree().Conversion(file) == c {
		return file, func() {}, nil
	}
	const parent = ".nexus/cache"
	if err := os.MkdirAll(r.onDisk(parent), 0o777); err != nil {
		return "", nil, err
	}
	dir, err := os.MkdirTemp(r.onDisk(parent), "attributes")
	if err != nil {
		return "", nil, err
	}
	done = func() { _ = os.RemoveAll(dir) }
	rule := "* " + c.Attributes() + "\n"
	if err := os.WriteFile(filepath.Join(dir, gitrules.AttributesFile), []byte(rule), 0o666); err != nil {
		done()
		return "", nil, err
	}
	return path.Join(parent, filepath.Base(dir), file), done, nil
}

// Holds reports whether a file with these bytes is, to git, unchanged from a blob.
func (w *WorkTree) Holds(blob, file string, data []byte) bool {
	if blob == "" {
		return false
	}
	r := w.repo
	if r.objectID(blobKind, data) == blob {
		return true
	}
	c := w.Conversion(file)
	entry := Entry{blob, Regular}
	if !c.NeedsGit() {
		stored := r.withStoredEndings(c, data, entry)
		return r.objectID(blobKind, stored) == blob || w.checkedOutWithCRLF(blob, file, data)
	}
	if id, err := r.clean(file, data, c); err == nil && id == blob {
		return true
	}
	// A cipher with a random nonce never gives the same blob twice.
	checkedOut, err := r.CheckOut(file, entry, c)
	return err == nil && bytes.Equal(checkedOut, data)
}

// checkedOutWithCRLF recognises a file that git wrote under rules which have
// changed since. The index has the size that the checkout gave it.
func (w *WorkTree) checkedOutWithCRLF(blob, file string, data []byte) bool {
	if e, tracked := w.index().entry(w.repo.gitPath(file)); !tracked || int(e.size()) != len(data) {
		return false
	}
	return w.repo.objectID(blobKind, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) == blob
}

// BlobsOf returns the blob that git would make of each of these files on disk,
// which have one conversion. It starts one git, and a filter that allows it only once.
func (w *WorkTree) BlobsOf(files []string) ([]string, error) {
	var input strings.Builder
	for _, file := range files {
		input.WriteString(inQuotes(file) + "\n")
	}
	hashing := call{args: []string{"hash-object", "--stdin-paths"}, stdin: strings.NewReader(input.String())}
	ids, err := w.repo.convert(files[0], w.Conversion(files[0]), "clean", hashing)
	return strings.Fields(string(ids)), err
}
