package watch

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"sync"

	"golang.org/x/sys/windows"
)

// events holds one handle, on the root. With one on each folder, as fsnotify
// needs, Windows would not let anyone rename a folder that has another in it.
type events struct {
	listener
	folder, stopped windows.Handle
	read            windows.Overlapped
	buffer          []byte
	running         sync.WaitGroup
	closing         sync.Once
}

// bufferBytes is the most that a network drive takes.
const bufferBytes = 64 << 10

func (l listener) listen() (_ *events, err error) {
	e := &events{listener: l, buffer: make([]byte, bufferBytes)}
	defer func() {
		if err != nil {
			e.close()
		}
	}()
	for _, event := range []*windows.Handle{&e.stopped, &e.read.HEvent} {
		*event, err = windows.CreateEvent(nil, 1, 0, nil)
		if err != nil {
			return nil, err
		}
	}
	const sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const flags = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OVERLAPPED
	root := windows.StringToUTF16Ptr(l.root)
	folder, err := windows.CreateFile(root, windows.FILE_LIST_DIRECTORY, sharing, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return nil, err
	}
	e.folder = folder
	if err := e.ask(); err != nil {
		return nil, err
	}
	e.running.Go(e.run)
	return e, nil
}

func (e *events) ask() error {
	const changes = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	return windows.ReadDirectoryChanges(e.folder, &e.buffer[0], bufferBytes, true, changes, nil, &e.read, 0)
}

func (e *events) run() {
	stopOrRead := []windows.Handle{e.stopped, e.read.HEvent}
	for {
		woken, err := windows.WaitForMultipleObjects(stopOrRead, false, windows.INFINITE)
		stopping := err != nil || woken == windows.WAIT_OBJECT_0
		if stopping {
			_ = windows.CancelIoEx(e.folder, &e.read) // the buffer is the system's until the read has ended
		}
		var size uint32
		err = windows.GetOverlappedResult(e.folder, &e.read, &size, true)
		if stopping {
			return
		}
		if err == nil || errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR) {
			e.tell(e.buffer[:size])
			err = e.ask()
		}
		// Windows also cancels a read when the thread that asked for it ends.
		if errors.Is(err, windows.ERROR_OPERATION_ABORTED) {
			e.changed("")
			err = e.ask()
		}
		if err != nil {
			e.failed(err)
			return
		}
	}
}

// tell reads FILE_NOTIFY_INFORMATION records. After an overflow there are none.
func (e *events) tell(records []byte) {
	const lengthAt, nameAt = 8, 12
	for len(records) >= nameAt {
		next := int(binary.LittleEndian.Uint32(records))
		length := int(binary.LittleEndian.Uint32(records[lengthAt:]))
		if nameAt+length > len(records) || next > len(records) {
			break
		}
		name := make([]uint16, length/2)
		_, _ = binary.Decode(records[nameAt:], binary.LittleEndian, name) // its length was checked
		e.changed(filepath.Join(e.root, windows.UTF16ToString(name)))
		if next == 0 {
			return
		}
		records = records[next:]
	}
	e.changed("")
}

// include has nothing to do, since the one watch covers every folder.
func (e *events) include(string) error { return nil }

func (e *events) close() {
	e.closing.Do(func() {
		_ = windows.SetEvent(e.stopped)
		e.running.Wait()
		for _, handle := range []windows.Handle{e.folder, e.stopped, e.read.HEvent} {
			_ = windows.CloseHandle(handle) // one may never have been opened
		}
	})
}
