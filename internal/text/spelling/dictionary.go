package spelling

import (
	_ "embed"
	"hash/fnv"
	"iter"

	"nexus/internal/text/words"
)

// dictionary is a Bloom filter of the stems of English and Russian words. tools/dictionary makes it from
// Aspell's lists, whose authors docs/notices.txt names.
//
//go:embed dictionary.bin
var dictionary string

// With these, one typo in a hundred passes for a word.
const bitsPerStem, probes = 10, 7

// IsWord reports whether a folded word is a form of one in the dictionaries.
func IsWord(word string) bool {
	for bit := range bitsOf(words.Stem(word), len(dictionary)) {
		if dictionary[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// Dictionary returns the filter of some stems.
func Dictionary(stems []string) []byte {
	filter := make([]byte, len(stems)*bitsPerStem/8+1)
	for _, stem := range stems {
		for bit := range bitsOf(stem, len(filter)) {
			filter[bit/8] |= 1 << (bit % 8)
		}
	}
	return filter
}

func bitsOf(stem string, size int) iter.Seq[uint64] {
	h := fnv.New64a()
	h.Write([]byte(stem))
	sum := h.Sum64()
	return func(yield func(uint64) bool) {
		for i := range uint64(probes) {
			if !yield((sum&0xFFFFFFFF + i*(sum>>32)) % uint64(8*size)) {
				return
			}
		}
	}
}
