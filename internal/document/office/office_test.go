package office_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"nexus/internal/document/office"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/sample"
	"nexus/internal/text/note"
)

func run(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func paragraph(properties string, runs ...string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + strings.Join(runs, "") + "</w:p>"
}

func listed(list, level int, text string) string {
	return paragraph(fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, level, list),
		run("", text))
}

func cell(properties, text string) string {
	return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + paragraph("", run("", text)) + "</w:tc>"
}

func wordSample() sample.Parts {
	parts := sample.WordParts(
		paragraph(`<w:pStyle w:val="a3"/>`, run("", "Печи")) +
			paragraph(`<w:pStyle w:val="Own"/>`, run("<w:b/>", "Обжиг")) +
			paragraph("", run("", "10"), run(`<w:vertAlign w:val="superscript"/>`, "3"), run("<w:b/>", " sl"),
				run("<w:b/>", "ow"),
				run(`<w:b w:val="0"/>`, " [[no]] "), run("<w:vanish/>", "HIDDEN"),
				"<w:del>"+run("", "DELETED")+"</w:del>",
				`<w:ins><w:hyperlink r:id="r4">`+run("", "added")+"</w:hyperlink></w:ins>",
				`<w:r><w:instrText>PAGE</w:instrText><w:footnoteReference w:id="2"/></w:r>`) +
			"<w:p><m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:rad><m:deg/><m:e>" +
			"<m:r><m:t>x</m:t></m:r>" +
			"</m:e></m:rad></m:den></m:f></m:oMath></w:p>" +
			listed(1, 0, "one") + listed(1, 1, "inner") + paragraph("", run("", "between")) + listed(1, 0, "two") +
			"<w:tbl><w:tr>" + cell(`<w:gridSpan w:val="2"/>`, "head") + "</w:tr>" +
			"<w:tr>" + cell(`<w:vMerge w:val="restart"/>`, "tall") + cell("", "a") + "</w:tr>" +
			"<w:tr>" + cell("<w:vMerge/>", "") + cell("", "b") + "</w:tr></w:tbl>" +
			"<w:p><w:r><mc:AlternateContent><mc:Choice><w:txbxContent>" + paragraph("", run("", "boxed")) +
			"</w:txbxContent></mc:Choice><mc:Fallback><w:txbxContent>" + paragraph("", run("", "boxed")) +
			"</w:txbxContent></mc:Fallback></mc:AlternateContent></w:r></w:p>")
	maps.Copy(parts, sample.Parts{
		"word/_rels/document.xml.rels": sample.References(
			"styles styles.xml", "numbering /word/numbering.xml", "footnotes footnotes.xml",
			"hyperlink https://a.example"),
		"word/styles.xml": `<w:styles><w:style w:styleId="a3"><w:name w:val="Title"/></w:style>` +
			`<w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>` +
			`<w:style w:styleId="Own"><w:name w:val="Мой"/><w:basedOn w:val="2"/></w:style></w:styles>`,
		"word/numbering.xml": `<w:numbering><w:abstractNum w:abstractNumId="0">` +
			`<w:lvl w:ilvl="0"><w:lvlText w:val="%1."/></w:lvl>` +
			`<w:lvl w:ilvl="1"><w:numFmt w:val="russianLower"/><w:lvlText w:val="%1.%2)"/></w:lvl></w:abstractNum>` +
			`<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
		"word/footnotes.xml": `<w:footnotes><w:footnote w:id="2">` +
			paragraph("", run("", "In March."), `<w:r><w:footnoteReference w:id="2"/></w:r>`) +
			"</w:footnote></w:footnotes>",
	})
	return parts
}

func shape(role, paragraphs string) string {
	return `<p:sp><p:nvSpPr><p:nvPr><p:ph type="` + role + `"/></p:nvPr></p:nvSpPr><p:txBody>` + paragraphs +
		"</p:txBody></p:sp>"
}

func line(text string) string { return "<a:p><a:r><a:t>" + text + "</a:t></a:r></a:p>" }

func slidesSample() sample.Parts {
	return sample.Parts{
		"_rels/.rels": sample.References("officeDocument ppt/presentation.xml"),
		"ppt/presentation.xml": "<p:presentation" + sample.Namespaces +
			`><p:sldIdLst><p:sldId id="9" r:id="r2"/><p:sldId id="8" r:id="r1"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels": sample.References("slide slides/slide1.xml", "slide slides/slide2.xml"),
		"ppt/slides/slide2.xml": "<p:sld>" + shape("sldNum", line("77")) + shape("body", line("point")+
			`<a:p><a:pPr lvl="1"/><a:r><a:t>m</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r></a:p>`) +
			shape("title", line("First")) + "</p:sld>",
		"ppt/slides/_rels/slide2.xml.rels": sample.References("notesSlide ../notes.xml"),
		"ppt/notes.xml":                    "<p:notes>" + shape("body", line("Say it.")) + "</p:notes>",
		"ppt/slides/slide1.xml": "<p:sld" + sample.Namespaces + "><p:grpSp><p:graphicFrame><a:tbl><a:tr><a:tc>" +
			line("a") +
			"</a:tc><a:tc>" + line("b") + `</a:tc></a:tr></a:tbl></p:graphicFrame></p:grpSp>` +
			`<p:graphicFrame><c:chart r:id="r1"/></p:graphicFrame></p:sld>`,
		"ppt/slides/_rels/slide1.xml.rels": sample.References("chart ../chart.xml"),
		"ppt/chart.xml": "<c:chart><c:ser><c:tx><c:v>Sales</c:v></c:tx><c:cat><c:pt><c:v>Q1</c:v></c:pt></c:cat>" +
			"<c:val><c:pt><c:v>4.2999999999999998</c:v></c:pt></c:val></c:ser></c:chart>",
	}
}

func workbookSample() sample.Parts {
	return sample.Parts{
		"_rels/.rels": sample.References("officeDocument xl/workbook.xml"),
		"xl/workbook.xml": "<workbook" + sample.Namespaces +
			`><sheets><sheet name="Смета" r:id="r1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": sample.References(
			"worksheet sheet1.xml", "sharedStrings strings.xml", "styles styles.xml"),
		"xl/strings.xml": "<sst><si><r><t>Gr</t></r><r><t>ey</t></r><r><rPr>" +
			"<vertAlign val='superscript'/></rPr><t>2</t></r><rPh><t>READING</t></rPh></si></sst>",
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>` +
			`<numFmt numFmtId="165" formatCode="#,##0\ &quot;days&quot;"/></numFmts><cellXfs><xf/><xf numFmtId="14"/>` +
			`<xf numFmtId="10"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="22"/>` +
			`<xf numFmtId="46"/></cellXfs></styleSheet>`,
		"xl/sheet1.xml": "<worksheet" + sample.Namespaces + "><sheetData>" +
			`<row><c r="B1" t="s"><v>0</v></c><c r="XFD1" t="b"><v>1</v></c></row>` +
			`<row><c r="B2" s="1"><v>46083</v></c><c r="XFD2" s="2"><v>0.125</v></c></row><row>` +
			`<c r="A3" s="1"/></row>` +
			`<row><c r="B4" s="3"><v>1234</v></c><c r="XFD4" s="4"><v>3</v></c></row>` +
			`<row><c r="B5" s="5"><v>46083.5</v></c><c r="XFD5" s="6"><v>1.5</v></c></row>` +
			`<row><c r="XFD6"><f>A1+1</f></c></row>` +
			`<row><c r="B7" t="inlineStr"><is><t>a&#10;b</t></is></c><c r="XFD7"><v>0.30000000000000004</v></c></row>` +
			`</sheetData><hyperlinks><hyperlink ref="B1:C1" r:id="r1"/></hyperlinks></worksheet>`,
		"xl/_rels/sheet1.xml.rels": sample.References(
			"hyperlink https://a.example", "comments comments.xml", "threadedComment threads.xml"),
		"xl/comments.xml": `<comments><comment ref="B2"><text><t>Or&#10;later</t></text></comment>` +
			`<comment ref="B4"><text><t>COPY</t></text></comment>` +
			`<comment ref="B9"><text><t>To fill in</t></text></comment></comments>`,
		"xl/threads.xml": `<threads><threadedComment ref="B4"><text>Sure?</text></threadedComment>` +
			`<threadedComment ref="B4"><text>Yes.</text></threadedComment></threads>`,
	}
}

func openDocument(kind, body string) sample.Parts {
	return sample.Parts{
		"mimetype": "application/vnd.oasis.opendocument." + kind,
		"meta.xml": "<office:meta><dc:title>Kilns</dc:title></office:meta>",
		"content.xml": `<office:document-content><style:style style:name="T1">` +
			`<style:text-properties style:text-position="super 58%"/></style:style><text:list-style style:name="L1">` +
			`<text:list-level-style-number text:level="1" style:num-format="1"/></text:list-style>` +
			"<office:body><office:" + kind + ">" + body + "</office:" + kind +
			"></office:body></office:document-content>",
		"Object 1/content.xml": "<math><msup><mi>x</mi><mn>2</mn></msup></math>",
	}
}

func openTextSample() sample.Parts {
	const item = "<text:list-item><text:p>step</text:p></text:list-item></text:list>"
	return openDocument("text", `<text:tracked-changes><text:p>DELETED</text:p></text:tracked-changes>`+
		`<text:h text:outline-level="2">Firing</text:h>`+
		`<text:p>10<text:span text:style-name="T1">3</text:span><text:s/>C`+
		`<text:note><text:note-citation>1</text:note-citation><text:note-body>`+
		`<text:p>In March.</text:p></text:note-body>`+
		`</text:note> <draw:frame><draw:object xlink:href="./Object 1"/></draw:frame></text:p>`+
		`<text:list text:style-name="L1">`+item+`<text:p>between</text:p>`+
		`<text:list text:style-name="L1" text:continue-numbering="true">`+item+
		`<table:table><table:table-row><table:table-cell><text:p>a</text:p></table:table-cell>`+
		`<table:table-cell><text:p>b</text:p></table:table-cell></table:table-row></table:table>`)
}

func openSheetSample() sample.Parts {
	return openDocument("spreadsheet", `<table:table table:name="Sums"><table:table-row>`+
		`<table:table-cell table:number-columns-repeated="2"><text:p>x</text:p></table:table-cell>`+
		`<table:table-cell office:date-value="2026-03-02"><text:p>03/02/26</text:p></table:table-cell>`+
		`<table:table-cell><office:annotation><text:p>Check</text:p></office:annotation>`+
		`<text:p><text:a xlink:href="https://a.example">y</text:a></text:p></table:table-cell>`+
		`<table:table-cell table:number-columns-repeated="16000"/></table:table-row>`+
		`<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row></table:table>`)
}

func openSlidesSample() sample.Parts {
	frame := func(role, text string) string {
		return `<draw:frame presentation:class="` + role + `"><draw:text-box><text:p>` + text +
			"</text:p></draw:text-box></draw:frame>"
	}
	return openDocument("presentation",
		"<draw:page>"+frame("title", "First")+frame("outline", "point")+frame("footer", "FOOTER")+
			"<presentation:notes>"+frame("notes", "Say it.")+"</presentation:notes></draw:page>")
}

func bookSample() sample.Parts {
	return sample.Parts{
		"META-INF/container.xml": `<container><rootfile full-path="book/all.opf"/></container>`,
		"book/all.opf": `<package><dc:title>Kilns</dc:title>` +
			`<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>` +
			`<item id="b" href="b%20b.xhtml" media-type="application/xhtml+xml"/>` +
			`<itemref idref="b"/><itemref idref="a"/></package>`,
		"book/b b.xhtml": `<?xml version="1.0" encoding="windows-1251"?><html><head><title/></head>` +
			"<body><h1><a id=\"x\"/>\xd7\xe0\xe9</h1><p>one<br>two&nbsp;<a href=\"a.xhtml\">on</a></p></body></html>",
		"book/a.xhtml": "\uFEFF<html><body><table><tr><th>a</th><td>10<sup>6</sup></td></tr></table></body></html>",
	}
}

func TestEachFormatGivesItsTextHeadingsAndTables(t *testing.T) {
	for _, c := range []struct {
		parts                  sample.Parts
		extension, title, want string
	}{
		{wordSample(), ".docx", "Печи", `# Печи
## Обжиг
10<sup>3</sup> **slow** \[\[no\]\] [added](https://a.example)[^1]
$\frac{1}{\sqrt{x}}$
1. one
   - 1.а) inner
between
2. two
| head |  |
|---|---|
| tall | a |
| tall | b |
boxed
[^1]: In March.`},
		{slidesSample(), ".pptx", "First", `## Slide 1: First
- point
  - m<sup>2</sup>
> Notes:
>
> Say it.
## Slide 2
| a | b |
|---|---|
|  | Q1 |
|---|---|
| Sales | 4.3 |`},
		{workbookSample(), ".xlsx", "", `## Смета
| [Grey²](https://a.example) | TRUE |
|---|---|
| 2026-03-02[^1] | 12.5% |
| 01234[^2] | 3 days |
| 2026-03-02 12:00 | 36:00:00 |
|  | =A1+1 |
| a<br>b | 0.3 |
| [^3] |  |
[^1]: Or later
[^2]: Sure? / Yes.
[^3]: To fill in`},
		{openTextSample(), ".odt", "Kilns", `## Firing
10<sup>3</sup> C[^1] $x^2$
1. step
between
2. step
| a | b |
|---|---|
[^1]: In March.`},
		{openSheetSample(), ".ods", "Kilns", `## Sums
| x | x | 2026-03-02 | [y](https://a.example)[^1] |
|---|---|---|---|
[^1]: Check`},
		{openSlidesSample(), ".odp", "First", "## Slide 1: First\npoint\n> Notes:\n>\n> Say it."},
		{bookSample(), ".epub", "Kilns", "# Чай\none\ntwo\u00a0on\n| a | 10<sup>6</sup> |\n|---|---|"},
	} {
		t.Run(c.extension, func(t *testing.T) {
			data := []byte(c.parts.Zip())
			text, err := office.Read(data)
			expect.Refusal(t, err, "")
			expect.Equal(t, "its type", office.Extension(data), c.extension)
			expect.Equal(t, "its title", text.Title, c.title)
			expect.Equal(t, "its gaps", len(text.Gaps), 0)
			expect.Equal(t, "its lines", strings.ReplaceAll(note.Tidy(text.Markdown), "\n\n", "\n"), c.want)
		})
	}
}

func TestALinkThatWordKeepsAsAFieldHasItsAddress(t *testing.T) {
	t.Parallel()
	mark := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	field := func(instruction, shown string) string {
		half := len(instruction) / 2
		return mark("begin") + "<w:r><w:instrText>" + instruction[:half] + "</w:instrText></w:r>" +
			"<w:r><w:instrText>" + instruction[half:] + "</w:instrText></w:r>" + mark("separate") + shown + mark("end")
	}
	kiln := run("", "kiln")
	simple := `<w:fldSimple w:instr='HYPERLINK "https://a.example/"'>` + kiln + "</w:fldSimple>"
	for _, c := range []struct{ content, want string }{
		{field(` HYPERLINK "https://a.example/x" \t "_blank"`, kiln), "[kiln](https://a.example/x)"},
		{field(`HYPERLINK "https://a.example/" \l "top"`, kiln), "[kiln](https://a.example/#top)"},
		{field(`HYPERLINK https://a.example/`, field("PAGEREF x", kiln)), "[kiln](https://a.example/)"},
		{field(`hyperlink \h "https://a.example/a b" \o "tip" \l "c"`, kiln), "[kiln](https://a.example/a%20b#c)"},
		{"<w:ins>" + field("HYPERLINK https://a.example/", kiln) + "</w:ins>", "[kiln](https://a.example/)"},
		{simple, "[kiln](https://a.example/)"},
		{field(`HYPERLINK \l "_Toc1"`, kiln), "kiln"},
		{field(`HYPERLINK "javascript:alert(1)"`, kiln), "kiln"},
		{mark("end") + kiln + mark("begin"), "kiln"},
	} {
		text, err := office.Read([]byte(sample.WordParts(paragraph("", run("", "A "), c.content, run("", "."))).Zip()))
		expect.Refusal(t, err, "")
		expect.Equal(t, c.content, strings.TrimSpace(text.Markdown), "A "+c.want+".")
	}
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	encrypted := bookSample()
	encrypted["book/a.xhtml"] = "<\x00\x01"
	text, err := office.Read([]byte(encrypted.Zip()))
	expect.Refusal(t, err, "")
	expect.Text(t, fmt.Sprint(text.Gaps), "damaged or encrypted: book/a.xhtml")

	delete(encrypted, "book/b b.xhtml")
	for want, data := range map[string]string{
		"is damaged or encrypted":   encrypted.Zip(),
		"a zip with no document":    sample.Parts{"a.txt": "a"}.Zip(),
		"is not what its name says": "plain words",
	} {
		_, err := office.Read([]byte(data))
		expect.Refusal(t, err, fault.Invalid, want)
	}
}

func TestAFewBytesCannotAskForGigabytes(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it writes a note of the largest size")
	}
	repeated := openDocument("spreadsheet", `<table:table><table:table-row table:number-rows-repeated="999999999">`+
		`<table:table-cell table:number-columns-repeated="9000"><text:p>`+strings.Repeat("x", 9000)+
		`</text:p></table:table-cell></table:table-row></table:table>`)
	text, err := office.Read([]byte(repeated.Zip()))
	expect.Refusal(t, err, "")
	expect.Text(t, fmt.Sprint(text.Gaps), "only its start was read")
	expect.Equal(t, "it is about what a note holds", len(text.Markdown) < 2*note.MaxBytes, true)
}

// FuzzRead changes one part of a sample at a time, since a changed zip would fail at its checksum.
func FuzzRead(f *testing.F) {
	samples := []sample.Parts{
		wordSample(), slidesSample(), workbookSample(), openTextSample(), openSheetSample(), openSlidesSample(),
		bookSample(),
	}
	for i, parts := range samples {
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			f.Add(uint8(i), name, parts[name])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, name, content string) {
		parts := maps.Clone(samples[int(which)%len(samples)])
		if _, isPart := parts[name]; !isPart {
			t.Skip()
		}
		parts[name] = content
		text, _ := office.Read([]byte(parts.Zip()))
		if len(text.Markdown) > 4*note.MaxBytes {
			t.Errorf("the text has %d bytes", len(text.Markdown))
		}
	})
}
