package gitstore

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"nexus/internal/storage/disk"
)

// pack is a pack file as it is written, with no deltas. go-git's encoder wants
// every object in a storage first. See gitformat-pack(5).
type pack struct {
	mu      sync.Mutex
	file    *os.File
	out     *bufio.Writer
	size    int64
	objects map[string]packed // by id
}

type packed struct {
	offset int64
	crc    uint32
}

const packStart = "PACK\x00\x00\x00\x02" // the number of objects follows

func newPack(dir string) (*pack, error) {
	file, err := disk.CreateTemp(dir)
	if err != nil {
		return nil, err
	}
	p := &pack{file: file, out: bufio.NewWriterSize(file, 1<<20), objects: map[string]packed{}}
	return p, p.write([]byte(packStart + "\x00\x00\x00\x00"))
}

func (p *pack) write(data []byte) error {
	p.size += int64(len(data))
	_, err := p.out.Write(data)
	return err
}

func (p *pack) add(id string, k kind, data []byte) error {
	objectType, _ := plumbing.ParseObjectType(string(k)) // a kind is one of git's
	// The type and the size's low bits share a byte, and the rest of the size is a varint.
	header := []byte{byte(objectType)<<4 | byte(len(data)&0xF)}
	if rest := len(data) >> 4; rest > 0 {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, uint64(rest))
	}
	entry := compress(header, data)
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, known := p.objects[id]; known {
		return nil
	}
	p.objects[id] = packed{p.size, crc32.ChecksumIEEE(entry)}
	return p.write(entry)
}

// seal writes the number of objects and the checksum, which it returns.
func (p *pack) seal(r *Repo) ([]byte, error) {
	if err := p.out.Flush(); err != nil {
		return nil, err
	}
	count := binary.BigEndian.AppendUint32(nil, uint32(len(p.objects)))
	if _, err := p.file.WriteAt(count, int64(len(packStart))); err != nil {
		return nil, err
	}
	hash := r.newHash()
	if _, err := io.Copy(hash, io.NewSectionReader(p.file, 0, p.size)); err != nil {
		return nil, err
	}
	sum := hash.Sum(nil)
	_, err := p.file.WriteAt(sum, p.size)
	p.size += int64(len(sum))
	return sum, err
}

// install puts the pack into a plain repository. Its index comes last, since that is what git looks for.
func (p *pack) install(r *Repo) error {
	sum, err := p.seal(r)
	if err != nil {
		return err
	}
	index, err := p.index(plumbing.Hash(sum))
	if err != nil {
		return err
	}
	name := filepath.Join(r.common, "objects", "pack", "pack-"+hex.EncodeToString(sum))
	if disk.Exists(name + ".idx") {
		return nil
	}
	staged, err := disk.Stage(r.scratch(), name+".idx", index, 0o444)
	closeErr := errors.Join(p.file.Sync(), p.file.Close())
	folderErr := os.MkdirAll(filepath.Dir(name), 0o777)
	if err := errors.Join(err, closeErr, folderErr); err != nil {
		return err
	}
	if err := disk.Rename(p.file.Name(), name+".pack"); err != nil {
		return err
	}
	err = staged.Commit()
	disk.SyncDir(filepath.Dir(name))
	return err
}

func (p *pack) index(sum plumbing.Hash) ([]byte, error) {
	var writer idxfile.Writer
	_ = writer.OnHeader(uint32(len(p.objects))) // it only allocates
	for id, object := range p.objects {
		writer.Add(plumbing.NewHash(id), uint64(object.offset), object.crc)
	}
	if err := writer.OnFooter(sum); err != nil {
		return nil, err
	}
	index, err := writer.Index()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	_, err = idxfile.NewEncoder(&out).Encode(index)
	return out.Bytes(), err
}

// handToGit has git take the objects in, as it does those of a fetch.
func (p *pack) handToGit(r *Repo) error {
	if _, err := p.seal(r); err != nil {
		return err
	}
	args := []string{"unpack-objects", "-q"}
	if len(p.objects) >= packFrom {
		args = []string{"index-pack", "--stdin"}
	}
	_, err := r.run(call{args: args, settings: []string{durably}, stdin: io.NewSectionReader(p.file, 0, p.size)})
	return err
}

// durably has git sync what it writes. Before 2.36 git does not know the setting.
const durably = "core.fsync=committed,index,reference"

func (p *pack) discard() {
	_ = p.file.Close()
	_ = os.Remove(p.file.Name())
}
