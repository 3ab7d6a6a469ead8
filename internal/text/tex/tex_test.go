package tex_test

import (
	"encoding/xml"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/tex"
)

var noise = regexp.MustCompile(`<annotation.*|^.*<semantics>|</?(?:mrow|mi|mo|mn|mspace|mtext)\b[^>]*>| [a-z]+="[^"]*"`)

// outline keeps a formula's signs, and the elements that arrange them.
func outline(source string) string {
	markup, _ := tex.MathML(source, tex.InLine)
	return noise.ReplaceAllString(markup, "")
}

func TestHowAFormulaIsSet(t *testing.T) {
	for _, c := range [][2]string{
		{`a*b*c - 1.5`, "a∗b∗c−1.5"},
		{`x_i^{12} y^23`, "<msubsup>xi12</msubsup><msup>y2</msup>3"},
		{`f''(x) <y`, "<msup>f′′</msup>(x)&lt;y"},
		{`\frac12 {a \over b}`, "<mfrac>12</mfrac><mfrac>ab</mfrac>"},
		{`\sqrt[3]{x}\sqrt y`, "<mroot>x3</mroot><msqrt>y</msqrt>"},
		{`\sum_{i}^n \int_0 \max_x`, "<munderover>∑in</munderover><msub>∫0</msub><munder>maxx</munder>"},
		{`\mathbb{RE1}\mathcal L\mathbf{x}\boldsymbol\theta{\bf a}a`, "ℝ𝔼𝟙ℒ𝐱𝜽𝐚a"},
		{`\hat x\overset{a}{=}`, "<mover>xˆ</mover><mover>=a</mover>"},
		{`\left\{ x \middle| y \right. \big\|`, "{x|y‖"},
		{`\text{if 5\% <b>}`, "if\u00a05%\u00a0&lt;b&gt;"},
		{`a \tag{2} b % a remark`, "ab(2)"},
		{`\not\in`, "∈\u0338"},
		{`\begin{cases} a & b \\[2pt] c \\ \end{cases}`,
			"{<mtable><mtr><mtd>a</mtd><mtd>b</mtd></mtr><mtr><mtd>c</mtd></mtr></mtable>"},
	} {
		expect.Equal(t, c[0], outline(c[0]), c[1])
	}
}

func TestWhatIsNotUnderstoodIsNotSet(t *testing.T) {
	for _, source := range []string{
		`\unknown x`, `\href{javascript:x}{y}`, `{a`, `a}`, `\frac{a}`, `\left( a`, `x^`, `\`, `\text{a $b$}`,
		`\begin{matrix} a \end{cases}`, `\begin{tikzcd}\end{tikzcd}`, strings.Repeat("{", 100_000),
	} {
		if markup, ok := tex.MathML(source, tex.Apart); ok {
			t.Errorf("%.40s is set as %s", source, markup)
		}
	}
}

func FuzzMathML(f *testing.F) {
	f.Add(`\sum_{i=1}^n \frac{\hat x_i'}{\sqrt[3]{2}} \left(\text{a"b}\right] \begin{aligned}a&=b\\c\end{aligned}\tag1`)
	f.Fuzz(func(t *testing.T, source string) {
		markup, ok := tex.MathML(source, tex.Apart)
		isXML := utf8.ValidString(source) &&
			!strings.ContainsFunc(source, func(r rune) bool { return !unicode.IsGraphic(r) })
		if !ok || !isXML {
			return
		}
		var math struct {
			Annotation string `xml:"semantics>annotation"`
		}
		if err := xml.Unmarshal([]byte(markup), &math); err != nil || math.Annotation != source {
			t.Errorf("%q gives %s: %v", source, markup, err)
		}
	})
}
