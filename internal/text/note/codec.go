package note

import "encoding/binary"

// CodecVersion changes whenever Parse or Encode gives another result for the
// same file, which outdates every cache.
const CodecVersion = 3

// Encode returns a compact form of n. The Head comes first, so that DecodeHead
// can stop there.
func (n *Note) Encode() string {
	var w encoder
	w.number(bitIf(n.HasFront, frontBit) | bitIf(n.H1HasPeers, peersBit))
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
		w.number(l.Line, int(l.Form), l.bits())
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
		l.Target = r.text()
		l.Anchor = r.text()
		l.Field = r.text()
		l.Line = r.number()
		l.Form = Form(r.number())
		l.setBits(r.number())
	}
	n.Headings = make([]Heading, r.number())
	for i := range n.Headings {
		n.Headings[i] = Heading{Level: r.number(), Line: r.number(), Text: r.text()}
	}
	n.Tags = r.marks()
	n.Secrets = r.marks()
	n.ConflictLine = r.number()
	n.Blocks = make([]string, r.number())
	for i := range n.Blocks {
		n.Blocks[i] = r.text()
	}
	return n
}

// The bits of the number that holds a head's booleans.
const (
	frontBit = 1 << iota
	peersBit
)

// The bits of the number that holds a link's booleans.
const (
	embedBit = 1 << iota
	quietBit
	generatedBit
	labelledBit
	inTableBit
)

func (l *Link) bits() int {
	return bitIf(l.Embed, embedBit) |
		bitIf(l.Quiet, quietBit) |
		bitIf(l.Generated, generatedBit) |
		bitIf(l.Labelled, labelledBit) |
		bitIf(l.InTable, inTableBit)
}

func (l *Link) setBits(bits int) {
	l.Embed = bits&embedBit != 0
	l.Quiet = bits&quietBit != 0
	l.Generated = bits&generatedBit != 0
	l.Labelled = bits&labelledBit != 0
	l.InTable = bits&inTableBit != 0
}

func bitIf(set bool, bit int) int {
	if set {
		return bit
	}
	return 0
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
		n |= int(c&0x7F) << shift
		if c < 0x80 {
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

func (r *decoder) mark() Mark { return Mark{Line: r.number(), Text: r.text()} }

func (r *decoder) marks() []Mark {
	marks := make([]Mark, r.number())
	for i := range marks {
		marks[i] = r.mark()
	}
	return marks
}

func (r *decoder) head() Head {
	var h Head
	bits := r.number()
	h.HasFront = bits&frontBit != 0
	h.H1HasPeers = bits&peersBit != 0
	h.FrontProblem = r.mark()
	h.Unreadable = r.mark()
	h.H1 = r.text()
	h.Fields = make(Fields, r.number())
	values := make([]string, r.number()) // every field takes its share of this one slice
	for i := range h.Fields {
		f := &h.Fields[i]
		f.Line = r.number()
		f.Shape = Shape(r.number())
		count := r.number()
		f.Key = r.text()
		f.Values, values = values[:count:count], values[count:]
		for j := range f.Values {
			f.Values[j] = r.text()
		}
	}
	return h
}

// skipHead passes over what head reads, and allocates nothing.
func (r *decoder) skipHead() {
	r.number() // the booleans
	r.mark()   // FrontProblem
	r.mark()   // Unreadable
	r.text()   // H1
	fields := r.number()
	r.number() // the count of all values
	for range fields {
		r.number() // Line
		r.number() // Shape
		values := r.number()
		r.text() // Key
		for range values {
			r.text()
		}
	}
}
