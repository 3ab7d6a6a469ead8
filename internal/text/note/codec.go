package note

import "encoding/binary"

// CodecVersion changes whenever Parse or Encode gives another result for the
// same file, which outdates every cache.
const CodecVersion = 1

// Encode returns a compact form of n. The Head comes first, so that DecodeHead
// can stop there.
func (n *Note) Encode() string {
	var w encoder
	w.flags(n.HasFront)
	w.mark(n.FrontProblem)
	w.mark(n.Unreadable)
	w.text(n.H1)
	values := 0
	for _, f := range n.Fields {
		values += len(f.Values)
	}
	w.number(len(n.Fields), values)
	for _, f := range n.Fields {
		w.number(f.Line, int(f.Shape), len(f.Values))
		w.text(f.Key)
		w.text(f.Values...)
	}
	w.number(len(n.Links))
	for _, l := range n.Links {
		w.text(l.Target, l.Anchor, l.Field)
		w.number(l.Line, int(l.Form))
		w.flags(l.Embed, l.Quiet, l.Generated, l.Labelled, l.InTable)
	}
	w.number(len(n.Headings))
	for _, h := range n.Headings {
		w.number(h.Level, h.Line)
		w.text(h.Text)
	}
	for _, marks := range [][]Mark{n.Tags, n.Secrets} {
		w.number(len(marks))
		for _, m := range marks {
			w.mark(m)
		}
	}
	w.number(n.ConflictLine, len(n.Blocks))
	w.text(n.Blocks...)
	return string(w)
}

// DecodeHead reads the start of what Encode wrote. Its strings share encoded's
// memory. The caller vouches for the input, as the catalogue does with a checksum.
func DecodeHead(encoded string) Head {
	r := decoder(encoded)
	return r.head()
}

// Decode reads all that Encode wrote.
func Decode(encoded string) *Note {
	r := decoder(encoded)
	return r.note(r.head())
}

// DecodeRest is Decode for a caller that has the head already, and wants no second copy of its fields.
func DecodeRest(encoded string, head Head) *Note {
	r := decoder(encoded)
	r.skipHead()
	return r.note(head)
}

func (r *decoder) note(head Head) *Note {
	n := &Note{Head: head}
	n.Links = make([]Link, r.number())
	for i := range n.Links {
		l := &n.Links[i]
		l.Target, l.Anchor, l.Field, l.Line, l.Form = r.text(), r.text(), r.text(), r.number(), Form(r.number())
		bits := r.number()
		l.Embed, l.Quiet, l.Generated, l.Labelled, l.InTable = bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0, bits&16 != 0
	}
	n.Headings = make([]Heading, r.number())
	for i := range n.Headings {
		n.Headings[i] = Heading{r.number(), r.number(), r.text()}
	}
	n.Tags, n.Secrets, n.ConflictLine = r.marks(), r.marks(), r.number()
	n.Blocks = make([]string, r.number())
	for i := range n.Blocks {
		n.Blocks[i] = r.text()
	}
	return n
}

type encoder []byte

func (w *encoder) number(numbers ...int) {
	for _, n := range numbers {
		*w = binary.AppendUvarint(*w, uint64(n))
	}
}

func (w *encoder) text(texts ...string) {
	for _, s := range texts {
		w.number(len(s))
		*w = append(*w, s...)
	}
}

func (w *encoder) flags(flags ...bool) {
	bits := 0
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	w.number(bits)
}

func (w *encoder) mark(m Mark) {
	w.number(m.Line)
	w.text(m.Text)
}

// A decoder reads zeros past its end, so the empty string is an empty Note.
type decoder string

func (r *decoder) number() int {
	n := 0
	for shift := 0; len(*r) > 0; shift += 7 {
		c := (*r)[0]
		*r = (*r)[1:]
		if n |= int(c&0x7F) << shift; c < 0x80 {
			break
		}
	}
	return n
}

func (r *decoder) text() string {
	size := r.number()
	s := (*r)[:size]
	*r = (*r)[size:]
	return string(s)
}

func (r *decoder) marks() []Mark {
	marks := make([]Mark, r.number())
	for i := range marks {
		marks[i] = Mark{r.number(), r.text()}
	}
	return marks
}

func (r *decoder) head() Head {
	h := Head{HasFront: r.number() != 0, FrontProblem: Mark{r.number(), r.text()}, Unreadable: Mark{r.number(), r.text()}, H1: r.text()}
	h.Fields = make(Fields, r.number())
	values := make([]string, r.number())
	for i := range h.Fields {
		f := &h.Fields[i]
		f.Line, f.Shape = r.number(), Shape(r.number())
		count := r.number()
		f.Key, f.Values, values = r.text(), values[:count:count], values[count:]
		for j := range f.Values {
			f.Values[j] = r.text()
		}
	}
	return h
}

func (r *decoder) skipHead() {
	r.number()
	for range 2 {
		r.number()
		r.text()
	}
	r.text()
	fields, _ := r.number(), r.number()
	for range fields {
		r.number()
		r.number()
		for range 1 + r.number() { // the key and the values
			r.text()
		}
	}
}
