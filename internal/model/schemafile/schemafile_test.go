package schemafile_test

import (
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/model/schemafile"
)

func TestFind(t *testing.T) {
	t.Parallel()
	rules, prose := []byte("```yaml nexus\n```\n"), []byte("A note.\n")
	for name, c := range map[string]struct {
		usual, spare []byte
		want         string
	}{
		"neither":                         {nil, nil, schemafile.Usual},
		"rules in both":                   {rules, rules, schemafile.Usual},
		"a SCHEMA.md that lost its rules": {prose, nil, schemafile.Usual},
		"the spare one alone":             {nil, rules, schemafile.Spare},
		"a note beside the spare one":     {prose, rules, schemafile.Spare},
		"a spare one that lost its rules": {nil, prose, schemafile.Spare},
	} {
		files := map[string][]byte{schemafile.Usual: c.usual, schemafile.Spare: c.spare}
		file, text, err := schemafile.Find(func(file string) ([]byte, error) { return files[file], nil })
		expect.Equal(t, name, file, c.want)
		expect.Equal(t, name+": its text", string(text), string(files[c.want]))
		expect.Equal(t, name+": the error", err, nil)
	}
}
