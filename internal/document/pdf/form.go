package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// This file brings in what was typed into a form or onto a page, which is no part of the page's own text.

func (d document) isWrittenOn(which requests.Page) bool {
	count, err := d.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: which})
	if err != nil {
		return false
	}
	for i := range count.Count {
		opened, err := d.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: which, Index: i})
		if err != nil {
			continue
		}
		kind, err := d.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: opened.Annotation})
		_, _ = d.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: opened.Annotation}) // only memory
		if err == nil &&
			(kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_WIDGET || kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_FREETEXT) {
			return true
		}
	}
	return false
}

// flattened draws those into the page in memory, and loads it anew.
func (d document) flattened(index int) (references.FPDF_PAGE, error) {
	which := requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: index}}
	if _, err := d.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: which}); err != nil {
		return "", err
	}
	loaded, err := d.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: d.handle, Index: index})
	if err != nil {
		return "", err
	}
	return loaded.Page, nil
}
