// Package lazy has regular expressions that are compiled when they are first used.
// One that is compiled as its package loads is paid for by every command and every hook.
package lazy

import (
	"regexp"
	"sync"
)

// A Pattern stands in for a [regexp.Regexp], and has those of its methods that the project uses.
type Pattern struct {
	expr     string
	once     sync.Once
	compiled *regexp.Regexp
}

// Regexp is [regexp.MustCompile] for a package's variable. A faulty expression panics when it is used.
func Regexp(expr string) *Pattern { return &Pattern{expr: expr} }

// Compiled returns the expression itself, for a method that a Pattern lacks.
func (p *Pattern) Compiled() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.expr) })
	return p.compiled
}

func (p *Pattern) Match(b []byte) bool { return p.Compiled().Match(b) }

func (p *Pattern) MatchString(s string) bool { return p.Compiled().MatchString(s) }

func (p *Pattern) Find(b []byte) []byte { return p.Compiled().Find(b) }

func (p *Pattern) FindIndex(b []byte) []int { return p.Compiled().FindIndex(b) }

func (p *Pattern) FindSubmatch(b []byte) [][]byte { return p.Compiled().FindSubmatch(b) }

func (p *Pattern) FindString(s string) string { return p.Compiled().FindString(s) }

func (p *Pattern) FindStringSubmatch(s string) []string {
	return p.Compiled().FindStringSubmatch(s)
}

func (p *Pattern) FindStringSubmatchIndex(s string) []int {
	return p.Compiled().FindStringSubmatchIndex(s)
}

func (p *Pattern) FindAll(b []byte, n int) [][]byte { return p.Compiled().FindAll(b, n) }

func (p *Pattern) FindAllIndex(b []byte, n int) [][]int { return p.Compiled().FindAllIndex(b, n) }

func (p *Pattern) FindAllSubmatchIndex(b []byte, n int) [][]int {
	return p.Compiled().FindAllSubmatchIndex(b, n)
}

func (p *Pattern) FindAllStringIndex(s string, n int) [][]int {
	return p.Compiled().FindAllStringIndex(s, n)
}

func (p *Pattern) FindAllStringSubmatch(s string, n int) [][]string {
	return p.Compiled().FindAllStringSubmatch(s, n)
}

func (p *Pattern) ReplaceAll(text, with []byte) []byte {
	return p.Compiled().ReplaceAll(text, with)
}

func (p *Pattern) ReplaceAllString(text, with string) string {
	return p.Compiled().ReplaceAllString(text, with)
}

func (p *Pattern) ReplaceAllStringFunc(text string, with func(string) string) string {
	return p.Compiled().ReplaceAllStringFunc(text, with)
}

func (p *Pattern) Split(s string, n int) []string { return p.Compiled().Split(s, n) }
