package model_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/fixture/toymodel"
	"nexus/internal/meaning/model"
	"nexus/internal/storage/disk"
)

// hub stands in for Hugging Face.
type hub struct {
	t      *testing.T
	folder model.Folder
	files  map[string][]byte

	mu sync.Mutex
	// ranges has that of each request for the weights. Each takes the next of mishaps, while there is one.
	ranges  []string
	mishaps []http.HandlerFunc
}

const weights = "model.safetensors"

func newHub(t *testing.T) *hub {
	toy := toymodel.New()
	h := &hub{t: t, folder: model.Folder(filepath.Join(t.TempDir(), "new folder"))}
	h.files = map[string][]byte{weights: toy.Weights(), "tokenizer.json": toy.Tokenizer()}
	model.Pin(t, h.files[weights], h.files["tokenizer.json"])
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	return h
}

func (h *hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	dir, name := path.Split(r.URL.Path)
	expect.Text(h.t, dir, "/"+model.Name+"/resolve/e8f8c211", "!//")
	if name == weights {
		h.ranges = append(h.ranges, r.Header.Get("Range"))
		if len(h.mishaps) > 0 {
			h.mishaps[0](w, r)
			h.mishaps = h.mishaps[1:]
			return
		}
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(h.files[name]))
}

func (h *hub) cutShort(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(h.files[weights])))
	_, _ = w.Write(h.files[weights][:1000])
}

func unavailable(w http.ResponseWriter, _ *http.Request) {
	w.WriteHeader(http.StatusServiceUnavailable)
}

func (h *hub) install() (model.Outcome, error) {
	return model.InstallRequest{}.Install(h.t.Context(), h.folder)
}

func (h *hub) mustInstall(ranges ...string) {
	h.t.Helper()
	if _, err := h.install(); err != nil || h.folder.Check() != nil {
		h.t.Fatal(err, h.folder.Check())
	}
	expect.Equal(h.t, "files", disk.List(string(h.folder)), []string{filepath.Base(h.folder.File())})
	h.mu.Lock()
	defer h.mu.Unlock()
	expect.Equal(h.t, "ranges", h.ranges, ranges)
}

func (h *hub) mustRefuse(code fault.Code, pieces ...string) {
	h.t.Helper()
	_, err := h.install()
	expect.Refusal(h.t, err, code, pieces...)
	expect.Equal(h.t, "installed", h.folder.IsInstalled(), false)
}

func TestASoundModelIsDownloadedOnceAndADamagedOneAgain(t *testing.T) {
	h := newHub(t)
	h.mustInstall("")
	expect.Equal(t, "changed", testvault.Must(h.install()).Changed, false)
	if err := os.Truncate(h.folder.File(), 5000); err != nil {
		t.Fatal(err)
	}
	expect.Refusal(t, h.folder.Check(), fault.Failed, "cut short", "model install")
	h.mustInstall("", "")
}

func TestADownloadThatIsCutShortGoesOn(t *testing.T) {
	h := newHub(t)
	h.mishaps = []http.HandlerFunc{h.cutShort}
	h.mustInstall("", "bytes=1000-")
}

func TestTheNextRunGoesOnToo(t *testing.T) {
	h := newHub(t)
	h.mishaps = []http.HandlerFunc{h.cutShort, unavailable}
	h.mustRefuse(fault.Failed, "503", "Run it again")
	h.mustInstall("", "bytes=1000-", "bytes=1000-")
}

func TestAServerThatKnowsNoRangesStartsOver(t *testing.T) {
	h := newHub(t)
	whole := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(h.files[weights]) }
	h.mishaps = []http.HandlerFunc{h.cutShort, h.cutShort, whole}
	h.mustRefuse(fault.Failed, "cut short after 1000 of")
	h.mustInstall("", "bytes=1000-", "bytes=1000-")
}

func TestAWrongFileIsNotKept(t *testing.T) {
	h := newHub(t)
	h.mishaps = []http.HandlerFunc{func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(make([]byte, 2*len(h.files[weights])))
	}}
	h.mustRefuse(fault.Failed, "wrong SHA-256")
	h.mustInstall("", "")
}

func TestAFullDiskIsNamed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has /dev/full")
	}
	h := newHub(t)
	partial := filepath.Join(h.folder.File()+".download", weights)
	if err := os.MkdirAll(filepath.Dir(partial), 0o777); err != nil || os.Symlink("/dev/full", partial) != nil {
		t.Fatal(err)
	}
	h.mustRefuse(fault.Failed, "no space left on device")
	if err := os.Remove(partial); err != nil {
		t.Fatal(err)
	}
	h.mustInstall("", "")
}

func TestAFolderIsCheckedAndLeftAlone(t *testing.T) {
	h := newHub(t)
	dir := t.TempDir()
	r := model.InstallRequest{From: dir}
	install := func(name string, data []byte) error {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := r.Install(t.Context(), model.Folder(dir))
		return err
	}
	expect.Refusal(t, install("tokenizer.json", h.files["tokenizer.json"]), fault.NotFound, weights)
	expect.Refusal(t, install(weights, []byte("a pointer of Git LFS")), fault.Invalid, "wrong SHA-256", "whole file")
	expect.Equal(t, "error", install(weights, h.files[weights]), nil)
	expect.Equal(t, "removed", testvault.Must(model.Folder(dir).Remove()).Changed, true)
	left := slices.Sorted(slices.Values(disk.List(dir)))
	expect.Equal(t, "left", strings.Join(left, " "), weights+" tokenizer.json")
	expect.Equal(t, "requests", len(h.ranges), 0)
}
