package replica

import (
	"os"

	"nexus/schema"
)

// DriverRequest is what git gives its merge driver.
type DriverRequest struct {
	// Base, Ours and Theirs are temporary files.
	Base, Ours, Theirs string
	// Path is the file of the vault that they stand for.
	Path string
}

// Merge leaves its result in the file Ours.
func (r DriverRequest) Merge(rules *schema.Schema) (Merged, error) {
	v, err := r.read()
	if err != nil {
		return Merged{}, err
	}
	merged, err := v.merge(rules, r.Path)
	if err != nil {
		return Merged{}, err
	}
	return merged, os.WriteFile(r.Ours, merged.Data, 0o666)
}

func (r DriverRequest) read() (v versions, err error) {
	if v.base, err = os.ReadFile(r.Base); err != nil {
		return v, err
	}
	if v.ours, err = os.ReadFile(r.Ours); err != nil {
		return v, err
	}
	v.theirs, err = os.ReadFile(r.Theirs)
	return v, err
}
