package ingest

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/transcript"
)

// read looks into a file that is too large to be a source too, as an export often is.
func (j *Job) read(ctx context.Context, f File) (*Source, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > note.MaxSourceBytes {
		return nil, cmp.Or(j.refuseConversations(ctx, f.Name, file, int(info.Size())), tooLarge(f.Name))
	}
	s, err := Read(f.Name, file)
	s.onDisk, _ = filepath.Abs(f.Path) // with none, its name tells its versions
	return s, err
}

// refuseConversations keeps out an export that would be one blob, which search cannot read and nothing has redacted.
func (j *Job) refuseConversations(ctx context.Context, name string, content io.ReaderAt, size int) error {
	if j.Force {
		return nil
	}
	origin := transcript.Recognize(ctx, content, int64(size))
	if origin == "" {
		return nil
	}
	return fault.New(fault.Invalid, "%s holds conversations from %s; use nexus import for it", name, origin.Name()).
		WithHint("That makes a readable source of each, without its credentials.").
		WithHint("%s stores the file as it is.", message.Flag("force"))
}
