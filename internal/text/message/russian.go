package message

import (
	_ "embed"
	"sync"

	"go.yaml.in/yaml/v3"

	"nexus/internal/text/lang"
)

//go:embed russian.yaml
var russianFile []byte

// russian is read at its first use, so that no command in English pays for it.
var russian = sync.OnceValue(func() (phrases map[string]string) {
	_ = yaml.Unmarshal(russianFile, &phrases) // a test reads the same file
	return phrases
})

func translate(english string, l lang.Lang) string {
	if l != lang.Russian || russian()[english] == "" {
		return english
	}
	return russian()[english]
}
