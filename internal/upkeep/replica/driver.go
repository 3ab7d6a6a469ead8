package replica

import (
	"os"

	"nexus/schema"
)

// DriverRequest is what git gives its merge driver: three temporary files, and the path in the vault that they stand for.
type DriverRequest struct{ Base, Ours, Theirs, Path string }

// Merge leaves its result in the file Ours.
func (r DriverRequest) Merge(rules *schema.Schema) (Merged, error) {
	var versions [3][]byte
	for i, name := range []string{r.Base, r.Ours, r.Theirs} {
		var err error
		if versions[i], err = os.ReadFile(name); err != nil {
			return Merged{}, err
		}
	}
	merged, err := MergeFile(rules, r.Path, versions[0], versions[1], versions[2])
	if err != nil {
		return Merged{}, err
	}
	return merged, os.WriteFile(r.Ours, merged.Data, 0o666)
}
