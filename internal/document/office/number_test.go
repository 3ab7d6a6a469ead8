package office

import (
	"testing"

	"nexus/internal/fixture/expect"
)

func TestAFormatNeverFalsifiesANumber(t *testing.T) {
	for _, c := range [][3]string{
		{`0.0,,"M"`, "2500000", "2500000"},
		{`0" CR";0" DR"`, "-5", "5 DR"},
		{`0" kg";-0" kg"`, "-5", "-5 kg"},
		{`"Yes";;"No"`, "0", "No"},
		{`"INV-"0000`, "5", "INV-0005"},
		{`[mm]:ss`, "0.0625", "1:30:00"},
		{`000\-00\-0000`, "12345678", "012-34-5678"},
		{`"$"#,##0.00_);[Red]\("$"#,##0.00\)`, "-1234.5", "-$1234.5"},
		{`_-* #,##0\ "₽"_-;\-* #,##0\ "₽"_-;_-* "-"\ "₽"_-`, "0", "0 ₽"},
		{`General`, "7", "7"},
		{``, "7", "7"},
	} {
		expect.Equal(t, c[0], parseNumberFormat(c[0]).show(c[1], false), c[2])
	}
}

func TestSymbolsAreReadByTheirFont(t *testing.T) {
	got := symbol("Symbol", "F06D") + symbol("Symbol", "F0A3") + symbol("Symbol", "F0E5") + symbol("Symbol", "F07E") +
		symbol("Wingdings", "F0FC") + symbol("Arial", "00B5") + symbol("Webdings", "F021")
	expect.Equal(t, "the symbols", got, "μ≤∑∼✓µ\uFFFD")
}
