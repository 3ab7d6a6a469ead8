package nexus_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"nexus"
)

func Example() {
	ctx := context.Background()
	v, err := nexus.Open(ctx, sampleVault(), nexus.Caller{Agent: "hermes"})
	if err != nil {
		log.Fatal(err)
	}

	page := nexus.Write{
		Path:    "wiki/concepts/oolong.md",
		Content: "# Oolong\n\nSteep it at 90 °C. See [[tea]].\n",
		Set:     []nexus.Field{{Key: "summary", Value: "A half-oxidised tea"}},
	}
	if _, err := v.Write(ctx, page, nexus.Options{Message: "From the tasting"}); err != nil {
		log.Fatal(err)
	}

	answer, err := v.Search(ctx, "how hot to steep oolong?", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Results[0].Path)
	// Output: wiki/concepts/oolong.md
}

func ExampleVault_Edit() {
	ctx := context.Background()
	v, err := nexus.Open(ctx, sampleVault(), nexus.Caller{Agent: "hermes"})
	if err != nil {
		log.Fatal(err)
	}
	read, err := v.Read(ctx, "tea")
	if err != nil {
		log.Fatal(err)
	}

	edit := nexus.Edit{Page: read.Path, Base: read.Rev, Replace: "boiling", With: new("hot")}
	_, err = v.Edit(ctx, edit, nexus.Options{})
	fmt.Println(err)

	// The page is no longer as it was read.
	_, err = v.Edit(ctx, edit, nexus.Options{})
	fmt.Println(errors.Is(err, nexus.ErrConflict))
	// Output:
	// <nil>
	// true
}

func ExampleVault_Apply() {
	ctx := context.Background()
	v, err := nexus.Open(ctx, sampleVault(), nexus.Caller{Agent: "hermes"})
	if err != nil {
		log.Fatal(err)
	}

	result, err := v.Apply(ctx, []nexus.Operation{
		nexus.Move{Page: "kettle", To: "wiki/entities/samovar.md"},
		nexus.Edit{Page: "samovar", Add: []nexus.Field{{Key: "aliases", Value: "Kettle"}}},
	}, nexus.Options{Message: "It is a samovar"})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Changes {
		fmt.Println(c.Kind, c.Path)
	}
	// Unordered output:
	// moved wiki/entities/samovar.md
	// mended wiki/concepts/tea.md
	// generated index.md
}

func ExampleVault_Handoff() {
	ctx := context.Background()
	v, err := nexus.Open(ctx, sampleVault(), nexus.Caller{Agent: "claude-code", Project: "atlas"})
	if err != nil {
		log.Fatal(err)
	}
	_, err = v.Handoff(ctx, nexus.Handoff{
		Rejected: []string{"Vector tiles: too slow on old phones"},
		Next:     []string{"Shrink the raster tiles"},
	})
	if err != nil {
		log.Fatal(err)
	}

	// The next conversation starts with this.
	text, err := v.Context(ctx, "", 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(text, "Shrink the raster tiles"))
	// Output: true
}

func ExampleError() {
	ctx := context.Background()
	v, err := nexus.Open(ctx, sampleVault(), nexus.Caller{Agent: "codex"})
	if err != nil {
		log.Fatal(err)
	}

	edit := nexus.Edit{Page: "tea", Append: "Green tea wants cooler water."}
	result, err := v.Edit(ctx, edit, nexus.Options{})
	if errors.Is(err, nexus.ErrDenied) {
		fmt.Println("outside the zones, so ask the owner")
		result, err = v.Edit(ctx, edit, nexus.Options{Propose: true})
	}
	if refusal, isRefused := errors.AsType[*nexus.Error](err); isRefused {
		log.Fatal(refusal.Message, "\n", refusal.Hint)
	}
	fmt.Println("proposed:", result.Proposal != "")
	// Output:
	// outside the zones, so ask the owner
	// proposed: true
}
