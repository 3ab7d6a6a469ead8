package lazy

import "testing"

func TestAPatternIsCompiledOnceAndOnlyWhenItIsUsed(t *testing.T) {
	p := Regexp(`b+`)
	if p.compiled != nil {
		t.Error("it was compiled before its use")
	}
	if got := p.FindString("abbc"); got != "bb" {
		t.Errorf("got %q, want bb", got)
	}
	if first := p.compiled; p.Compiled() != first {
		t.Error("it was compiled again")
	}
}
