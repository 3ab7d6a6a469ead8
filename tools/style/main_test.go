package main

import "testing"

func TestALineHoldsOneThought(t *testing.T) {
	for _, c := range []struct {
		line   string
		faults int
	}{
		{"if err := f(); err != nil {}", 0},
		{"if x, err = f(); err != nil {}", 0},
		{"if n, found := m[k]; found {}", 0},
		{"switch n := f(); { case n > 0: }", 0},
		{"if a, b = c, d; a == e {}", 1},
		{"if n++; n > 3 {}", 1},
		{"if x = f(); x > 0 {}", 1},
		{"if x := f(); y > 0 { g(x) }", 1},
		{"if f(); y > 0 {}", 1},
		{"switch x = f(); { case x > 0: }", 1},
		{`_ = map[bool]string{true: "on"}[x]`, 1},
	} {
		faults, err := check("a.go", "package a\nfunc _() {\n"+c.line+"\n}")
		if err != nil || len(faults) != c.faults {
			t.Errorf("%s: got %q, %v; want %d faults", c.line, faults, err, c.faults)
		}
	}
}

func TestAPackagesPatternsAreLazyAndSound(t *testing.T) {
	for _, c := range []struct {
		path, source string
		faults       int
	}{
		{"a.go", "var a = regexp.MustCompile(`a`)", 1},
		{"a.go", "var a = []rule{{regexp.MustCompile(`a`)}, {regexp.MustCompile(`b`)}}", 2},
		{"a_test.go", "var a = regexp.MustCompile(`a`)", 0},
		{"a.go", "func f() { regexp.MustCompile(name) }", 0},
		{"a.go", "var a = lazy.Regexp(`(a` + `)`)", 0},
		{"a.go", "var a = lazy.Regexp(`(a` + closing)", 0},
		{"a.go", "var a = lazy.Regexp(`(a` + `b`)", 1},
	} {
		faults, err := check(c.path, "package a\n"+c.source)
		if err != nil || len(faults) != c.faults {
			t.Errorf("%s: got %q, %v; want %d faults", c.source, faults, err, c.faults)
		}
	}
}
