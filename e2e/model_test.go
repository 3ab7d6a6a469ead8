package e2e

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"nexus/internal/fixture/testvault"
	"nexus/internal/fixture/toymodel"
)

func withToyModel(t *testing.T) (v *vault, file string) {
	folder := toymodel.Install(t)
	v = newVault(t).with("NEXUS_MODEL_DIR=" + string(folder))
	v.save("notes/pet.md", "Собака спит.\n")
	return v, folder.File()
}

func (v *vault) isEmbedded() bool {
	return strings.Contains(v.nexus("model", "status", "--json"), `"pending":0`)
}

// said returns what a command printed on both streams.
func (v *vault) said(args ...string) string {
	o := finish(v.command(binary, args...), "")
	equal(v.T, o.code, 0)
	return o.out + o.err
}

func TestTheModelFromItsFirstUseToItsRemoval(t *testing.T) {
	t.Parallel()
	v, file := withToyModel(t)
	has(t, v.nexus("model", "status", "--json"), `"installed":true`, `!"pending":0`)
	has(t, v.nexus("model", "embed"), "; 0 pending")
	has(t, v.said("search", "dog"), "notes/pet.md", "**Собака** спит.", "Also searched for dog as Собака.")
	has(t, v.nexus("search", "dog", "--json"), `"also":[{"word":"dog","as":"Собака"}]`, `"pending":0`, `!"period"`)
	has(t, v.said("search", "dog", "--words"), "No note matches")
	has(t, v.nexus("doctor"), "ok      model")

	ok(t, os.Truncate(file, 4096))
	has(t, v.said("search", "собака"), "notes/pet.md", "The model is damaged")
	has(t, v.nexus("doctor"), "warning model", "cut short", "nexus model install")
	equal(t, finish(v.command(binary, "model", "embed"), "").code, 8)

	ok(t, os.Remove(file))
	has(t, v.said("search", "собака"), "notes/pet.md", "The model is missing")
	has(t, v.nexus("doctor"), "warning model", "nexus model remove")
	v.nexus("model", "remove")
	has(t, v.said("search", "собака"), "notes/pet.md", "!model")
	has(t, v.nexus("model", "status", "--json"), `"installed":false`)
	equal(t, finish(v.command(binary, "model", "embed"), "").code, 3)
}

func TestTheModelNeedsNoVault(t *testing.T) {
	t.Parallel()
	v := emptyFolder(t)
	has(t, v.nexus("model", "status"), "No model is installed")
	has(t, v.nexus("model", "remove"), "No model is installed")
	equal(t, finish(v.command(binary, "model", "remove", "--vault", "typo"), "").code, 3)
	refused := finish(v.command(binary, "model", "install", "--from", v.dir), "")
	equal(t, refused.code, 3)
	has(t, refused.err, "tokenizer.json")
}

func TestTickEmbeds(t *testing.T) {
	t.Parallel()
	v, _ := withToyModel(t)
	v.nexus("tick")
	equal(t, v.isEmbedded(), true)
}

func TestServeEmbedsAndMarksTheOtherWords(t *testing.T) {
	v, _ := withToyModel(t)
	s := v.serve("--quiet", "300ms")
	s.save("notes/cat.md", "Кошка <b>спит</b>.\n")
	s.recorded("notes/cat.md")
	s.eventually("everything is embedded", s.isEmbedded)
	page := s.answers(http.StatusOK, "GET", "/search?q=cat")
	has(t, page, "<mark>Кошка</mark> &lt;b&gt;спит", "Also searched for: Кошка")
}

func TestTheRealModelAnswersAcrossLanguages(t *testing.T) {
	v := newVault(t).with("NEXUS_MODEL_DIR=" + string(testvault.RealModel(t)))
	v.save("notes/backups.md", "# Резервные копии\nБазу данных копируем каждую ночь и храним тридцать дней.\n")
	v.save("notes/garden.md", "# Garden\nThe apple trees need pruning before the first frost.\n")
	v.nexus("model", "embed")
	has(t, v.nexus("search", "-n", "1", "how long is the database kept?"), "notes/backups.md")
	has(t, v.nexus("search", "-n", "1", "когда обрезать яблони"), "notes/garden.md")
	has(t, v.said("search", "guitar chords for beginners"), "No note matches")
}
