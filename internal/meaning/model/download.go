package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

func (p pinned) url() string {
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	return endpoint + "/" + Name + "/resolve/" + revision + "/" + p.name
}

// download appends to a file what it lacks.
type download struct {
	pinned
	path     string
	progress func(done, total int)
}

const (
	maxAttempts = 5
	// patience is how long a server may be silent.
	patience = time.Minute
)

// finish tries again while the attempts bring something.
func (d download) finish(ctx context.Context) (err error) {
	for range maxAttempts {
		before := d.have()
		if before >= d.size {
			return nil
		}
		if err = d.attempt(ctx, before); err == nil || d.have() <= before {
			break
		}
	}
	return err
}

func (d download) have() int64 {
	info, err := os.Stat(d.path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (d download) attempt(ctx context.Context, offset int64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(errors.New("the server has been silent for a minute")) })
	defer silence.Stop()
	response, err := d.request(ctx, offset)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	mode := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // the server gives only whole files
		mode, offset = os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0
	default:
		return fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
	}
	file, err := os.OpenFile(d.path, mode, 0o666)
	if err != nil {
		return err
	}
	const step = 250_000
	for copied := int64(0); offset < d.size && err == nil; offset += copied {
		copied, err = io.CopyN(file, response.Body, min(step, d.size-offset))
		silence.Reset(patience)
		d.tell(offset + copied)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("it was cut short after %d of %d bytes", offset, d.size)
	}
	return errors.Join(err, file.Close())
}

func (d download) request(ctx context.Context, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.url(), nil)
	if err != nil {
		return nil, err
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	return http.DefaultClient.Do(request)
}

func (d download) tell(bytes int64) {
	const megabyte = 1e6
	if d.progress != nil {
		d.progress(int(bytes/megabyte), int(d.size/megabyte))
	}
}
