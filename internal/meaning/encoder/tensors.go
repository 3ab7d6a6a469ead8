package encoder

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"io"
	"os"
)

// tensors is a safetensors file of 32-bit floats: the length of a table in JSON, that table, and the numbers.
// It is read a row at a time, since it is several times the size of what is made of it.
type tensors struct {
	file   *os.File
	start  int64
	byName map[string]tensor
	// err is the first error in reading.
	err error
}

type tensor struct {
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func openTensors(path string) (*tensors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var length int64
	err = binary.Read(file, binary.LittleEndian, &length)
	t := &tensors{file: file, start: int64(binary.Size(length)) + length}
	t.err = cmp.Or(err, json.NewDecoder(io.LimitReader(file, length)).Decode(&t.byName))
	return t, nil
}

// rows is 0 for a tensor that is not there.
func (t *tensors) rows(name string) int {
	if shape := t.byName[name].Shape; len(shape) > 0 {
		return shape[0]
	}
	return 0
}

func (t *tensors) reader(name string) io.Reader {
	offsets := t.byName[name].Offsets
	return bufio.NewReader(io.NewSectionReader(t.file, t.start+offsets[0], offsets[1]-offsets[0]))
}

// copyTo fills values from the start of a tensor.
func (t *tensors) copyTo(values []float32, name string) {
	t.err = cmp.Or(t.err, binary.Read(t.reader(name), binary.LittleEndian, values))
}

func (t *tensors) eachRow(name string, length int, visit func(i int, row []float32)) {
	numbers := t.reader(name)
	row := make([]float32, length)
	for i := range t.rows(name) {
		t.err = cmp.Or(t.err, binary.Read(numbers, binary.LittleEndian, row))
		visit(i, row)
	}
}
