package subject

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"nexus/internal/text/shortid"
	"nexus/internal/text/words"
)

// Reader turns sentences into tokens. Stemming is most of what an index costs, so it remembers them, also between runs.
type Reader struct {
	byWord map[string]meaning
	// saved and used hold the tokens of sentences by their sums: those that were loaded, and those asked for since.
	saved, used map[uint64][]token
	// stems has those of all the words in them. It is sorted if isSorted.
	stems    []string
	isSorted bool
	// Fresh counts the sentences that had to be read.
	Fresh int
}

// header tells saved tokens from those of other rules. Raise the number when the same text gives other tokens.
func header() []byte {
	return []byte(shortid.Of("2", strconv.Itoa(words.Version), kindsFile, generalEnglish, generalRussian))
}

// sumOf joins two checksums that the processor computes by itself.
func sumOf(text string) uint64 {
	data := []byte(text)
	return uint64(crc32.ChecksumIEEE(data))<<32 | uint64(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
}

// NewReader starts from what Save returned. It starts from nothing if that is missing, damaged or out of date.
func NewReader(saved []byte) *Reader {
	r := &Reader{byWord: map[string]meaning{}, isSorted: true}
	r.decode(saved)
	r.used = make(map[uint64][]token, len(r.saved))
	return r
}

func (r *Reader) tokensOf(text string) []token {
	sum := sumOf(text)
	tokens, isKnown := r.used[sum]
	if isKnown {
		return tokens
	}
	tokens, isKnown = r.saved[sum]
	if !isKnown {
		tokens = r.read(text)
		r.Fresh++
	}
	r.used[sum] = tokens
	return tokens
}

// read gives each word that says something a token, and its kind another.
func (r *Reader) read(text string) (tokens []token) {
	claim := Claim(text)
	words.Scan(text, func(w words.Word) {
		m := r.meaningOf(text[w.Start:w.End])
		var place token
		if w.Start >= len(claim) {
			place |= inReason
		}
		if w.Compound {
			place |= standsAlone
		}
		for _, t := range []token{m.kind, m.word} {
			if t != 0 {
				tokens = append(tokens, t|place)
			}
		}
	})
	return tokens
}

func (r *Reader) meaningOf(word string) meaning {
	m, isKnown := r.byWord[word]
	if isKnown {
		return m
	}
	m = meaningOf(word)
	r.byWord[word] = m
	if m.word != 0 {
		r.addStem(m.stem)
	}
	return m
}

func (r *Reader) addStem(stem string) {
	if r.isSorted {
		if _, isThere := slices.BinarySearch(r.stems, stem); isThere {
			return
		}
	}
	r.stems = append(r.stems, stem)
	r.isSorted = false
}

func (r *Reader) sortedStems() []string {
	if !r.isSorted {
		slices.Sort(r.stems)
		r.stems = slices.Compact(r.stems)
		r.isSorted = true
	}
	return r.stems
}

// Save returns the tokens of the sentences that are wanted again: the header, a checksum, a line of the stems,
// and for each sentence its sum, the number of its tokens and those.
func (r *Reader) Save(texts []string) []byte {
	var body []byte
	for _, text := range texts {
		tokens := r.tokensOf(text)
		body = binary.LittleEndian.AppendUint64(body, sumOf(text))
		body = binary.LittleEndian.AppendUint32(body, uint32(len(tokens)))
		for _, t := range tokens {
			body = binary.LittleEndian.AppendUint32(body, uint32(t))
		}
	}
	body = append([]byte(strings.Join(r.sortedStems(), " ")+"\n"), body...)
	return append(binary.LittleEndian.AppendUint32(header(), crc32.ChecksumIEEE(body)), body...)
}

func (r *Reader) decode(saved []byte) {
	const sumBytes, numberBytes = 8, 4
	rest, isCurrent := bytes.CutPrefix(saved, header())
	if !isCurrent || len(rest) < numberBytes {
		return
	}
	body := rest[numberBytes:]
	if binary.LittleEndian.Uint32(rest) != crc32.ChecksumIEEE(body) {
		return
	}
	stems, body, _ := bytes.Cut(body, []byte("\n"))
	r.stems = strings.Split(string(stems), " ")
	all := make([]token, 0, len(body)/numberBytes)
	r.saved = make(map[uint64][]token, len(body)/64)
	for len(body) > 0 {
		sum, count := binary.LittleEndian.Uint64(body), binary.LittleEndian.Uint32(body[sumBytes:])
		body = body[sumBytes+numberBytes:]
		first := len(all)
		for range count {
			all = append(all, token(binary.LittleEndian.Uint32(body)))
			body = body[numberBytes:]
		}
		r.saved[sum] = all[first:]
	}
}

// NamesOneThing reports whether a question has no more to go by than a name, as "do we still use Redis?".
func NamesOneThing(question string) bool {
	const longestName = 2
	tokens := slices.DeleteFunc(NewReader(nil).read(question), func(t token) bool { return t&standsAlone != 0 })
	return len(tokens) <= longestName
}
