package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"

	"nexus/internal/fault"
	"nexus/internal/meaning/encoder"
	"nexus/internal/storage/disk"
	"nexus/internal/text/message"
)

const revision = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

// pinned is a file of that revision.
type pinned struct {
	name   string
	size   int64
	sha256 string
}

var (
	weights = pinned{
		"model.safetensors", 470641600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
	}
	tokenizer = pinned{
		"tokenizer.json", 9081518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
	}
)

// InstallRequest asks for the model to be put in place.
type InstallRequest struct {
	// From is a folder with the published files. With none they are downloaded.
	From string
	// Progress, if set, hears of the megabytes that have come.
	Progress func(done, total int)
}

// Install leaves a sound model as it is, and replaces a damaged one.
func (r InstallRequest) Install(ctx context.Context, f Folder) (Outcome, error) {
	if f == "" {
		return Outcome{}, fault.New(fault.Usage, "this user has no cache folder for the model").
			WithHint("Name one in NEXUS_MODEL_DIR.")
	}
	if f.Check() == nil {
		return f.outcome(false), nil
	}
	unlock, err := disk.Lock(ctx, filepath.Join(f.downloads(), "lock"), 0)
	if errors.Is(err, disk.ErrLocked) {
		return Outcome{}, fault.New(fault.Busy, "another process is installing the model")
	}
	if err == nil {
		err = r.fetchAndConvert(ctx, f)
		unlock()
	}
	if err != nil {
		return Outcome{}, err
	}
	return f.outcome(true), os.RemoveAll(f.downloads())
}

func (r InstallRequest) fetchAndConvert(ctx context.Context, f Folder) error {
	dir := cmp.Or(r.From, f.downloads())
	for _, file := range []pinned{tokenizer, weights} {
		if err := r.fetch(ctx, file, filepath.Join(dir, file.name)); err != nil {
			return err
		}
	}
	// It is made among the downloads, so that a process that is killed leaves nothing elsewhere.
	converted := filepath.Join(f.downloads(), "converted")
	err := encoder.Convert(filepath.Join(dir, weights.name), filepath.Join(dir, tokenizer.name), converted)
	if err != nil {
		return fault.New(fault.Failed, "cannot write the model in %s: %v", string(f), err).
			WithHint("It takes 125 MB. What was downloaded is kept for the next try.")
	}
	return disk.Rename(converted, f.File())
}

func (r InstallRequest) fetch(ctx context.Context, file pinned, path string) error {
	if r.From != "" {
		return file.checkGiven(path)
	}
	if err := (download{file, path, r.Progress}).finish(ctx); err != nil {
		return fault.New(fault.Failed, "cannot download %s: %v", file.name, err).
			WithHint("Run it again to go on from there, or give a folder with %s.", message.Flag("from"))
	}
	isSame, err := file.isAt(path)
	if isSame || err != nil {
		return err
	}
	_ = os.Remove(path) // one that stays is refused again
	return fault.New(fault.Failed, "the download of %s has the wrong SHA-256, and was deleted", file.name).
		WithHint("Run it again. If HF_ENDPOINT names a mirror, check that.")
}

func (p pinned) checkGiven(path string) error {
	isSame, err := p.isAt(path)
	var refusal *fault.Error
	switch {
	case disk.IsNotExist(err):
		refusal = fault.New(fault.NotFound, "there is no %s", path)
	case err != nil || isSame:
		return err
	default:
		refusal = fault.New(fault.Invalid, "%s has the wrong SHA-256", path)
	}
	return refusal.WithHint("It must be the whole file, of %d bytes, from %s", p.size, p.url())
}

func (p pinned) isAt(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)) == p.sha256, err
}
