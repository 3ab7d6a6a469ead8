package encoder

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nexus/internal/storage/sealed"
)

// Tokens is a text as the model reads it.
type Tokens []uint32

const (
	openToken    = 0
	closeToken   = 2
	unknownToken = 3
	// wordMark starts a piece that starts a word.
	wordMark = "▁"
)

// tokenizer is SentencePiece's Unigram: a word is cut into the pieces that are most likely together.
type tokenizer struct {
	pieces  sealed.Table
	entries []entry
}

// entry is a piece's token, and the logarithm of its probability.
type entry struct {
	id    uint32
	score float32
}

// unknownScore is below that of any piece.
const unknownScore = -30

// Tokenize returns the start of a text, in at most so many tokens. Its opening and closing ones count.
func (t tokenizer) Tokenize(text string, most int) Tokens {
	const longestPiece = 64 // in bytes
	most = min(most, MaxTokens)
	text = text[:min(len(text), most*longestPiece)]
	tokens := Tokens{openToken}
	for word := range strings.FieldsSeq(norm.NFKC.String(strings.Map(normalized, text))) {
		if len(tokens) >= most {
			break
		}
		tokens = append(tokens, t.cut(wordMark+word)...)
	}
	return append(tokens[:min(len(tokens), most-1)], closeToken)
}

// normalized is what the model's training did besides NFKC.
func normalized(r rune) rune {
	switch {
	case strings.ContainsRune("\t\n\f\r\u200b\u200c\u200d\u200e\u200f\ufeff\ufffd"+wordMark, r):
		return ' '
	case unicode.IsControl(r):
		return -1
	}
	return r
}

// step is the last piece of the best way to cut a word up to some byte.
type step struct {
	start int
	id    uint32
	score float64
}

func (t tokenizer) cut(word string) (tokens Tokens) {
	best := slices.Repeat([]step{{score: math.Inf(-1)}}, len(word)+1)
	best[0].score = 0
	for start := range word {
		t.eachPiece(word[start:], func(length int, e entry) {
			if score := best[start].score + float64(e.score); score > best[start+length].score {
				best[start+length] = step{start, e.id, score}
			}
		})
	}
	for end := len(word); end > 0; end = best[end].start {
		continuesUnknown := len(tokens) > 0 && tokens[len(tokens)-1] == unknownToken && best[end].id == unknownToken
		if !continuesUnknown {
			tokens = append(tokens, best[end].id)
		}
	}
	slices.Reverse(tokens)
	return tokens
}

// eachPiece visits the pieces that a text starts with. Any character may also be an unknown one.
func (t tokenizer) eachPiece(text string, visit func(length int, e entry)) {
	_, size := utf8.DecodeRuneInString(text)
	visit(size, entry{unknownToken, unknownScore})
	first, end := 0, t.pieces.Len()
	for at, r := range text {
		length := at + utf8.RuneLen(r)
		first, end = t.pieces.Starting(text[:length], first, end)
		if first == end {
			return
		}
		if len(t.pieces.At(first)) == length {
			visit(length, t.entries[first])
		}
	}
}
