package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Serve answers the messages of a stream, one a line, until it ends.
//
// The SDK gives up at the first line that it cannot read. So it is only shown
// the lines that are messages, and any other gets an error as its answer.
func Serve(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	messages, sound := io.Pipe()
	replies := &sharedWriter{out: out}
	go func() { sound.CloseWithError(sift(bufio.NewReader(in), sound, replies)) }()
	err := server.Run(ctx, &sdk.IOTransport{Reader: messages, Writer: replies})
	if err != nil && strings.HasSuffix(err.Error(), io.EOF.Error()) { // the SDK does not wrap it
		return nil
	}
	return err
}

// sharedWriter keeps the replies of two writers whole. Each writes a line at a time.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (*sharedWriter) Close() error { return nil }

func sift(in *bufio.Reader, sound, replies io.Writer) error {
	for {
		line, err := readLine(in)
		if err != nil {
			return err
		}
		if len(line) == 0 {
			continue
		}
		if found := problemOf(line); found != nil {
			err = json.NewEncoder(replies).Encode(failure{Version: "2.0", Error: found})
		} else {
			_, err = sound.Write(append(line, '\n'))
		}
		if err != nil {
			return err
		}
	}
}

// maxLine leaves the SDK's limit room for the line's end.
const maxLine = sdk.DefaultMaxLineLength - 2

// readLine returns a line without the space around it. Of one that is over maxLine it keeps just enough to tell so.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for goesOn := true; goesOn; {
		var part []byte
		if part, goesOn, err = in.ReadLine(); err != nil && line == nil {
			return nil, err
		}
		if len(line) <= maxLine {
			line = append(line, part...)
		}
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), nil
}

// failure answers a line whose id cannot be known, for which JSON-RPC asks for a null.
type failure struct {
	Version string         `json:"jsonrpc"`
	ID      *int           `json:"id"`
	Error   *jsonrpc.Error `json:"error"`
}

func problemOf(line []byte) *jsonrpc.Error {
	if len(line) > maxLine {
		return problem(jsonrpc.CodeInvalidRequest, "the line is over %d bytes", maxLine)
	}
	if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
		return problem(jsonrpc.CodeParseError, "the line is not JSON: %v", err)
	}
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	for _, one := range batch {
		if _, err := jsonrpc.DecodeMessage(one); err != nil {
			return problem(jsonrpc.CodeInvalidRequest, "the line is no JSON-RPC message: %v", err)
		}
	}
	return nil
}

func problem(code int64, format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
