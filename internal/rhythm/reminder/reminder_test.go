package reminder_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/fixture/toymodel"
	"nexus/internal/meaning/kernel"
	"nexus/internal/memory/lesson"
	"nexus/internal/memory/record"
	"nexus/internal/reading/query"
	"nexus/internal/rhythm/reminder"
	"nexus/internal/text/cost"
)

func remember(v *testvault.Vault, by, as, text string, replaces ...string) (id string) {
	v.Now = v.Now.AddDate(0, 0, 1)
	r := record.RememberRequest{As: as, Text: text, Replaces: replaces}
	return testvault.Must(v.As(by).Remember(context.Background(), r)).Record.ID
}

func remind(t *testing.T, v *testvault.Vault, prompt string) reminder.Reminder {
	r := reminder.Request{Prompt: prompt, Has: func(string) bool { return false }}
	return testvault.Must(v.As("codex@atlas").Remind(t.Context(), r))
}

func TestWhatAPromptIsRemindedOf(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const team = "hermes@atlas"
	remember(v, team, "rejected", "GraphQL was dropped, since it defeats the CDN")
	remember(v, team, "rejected", "Распознавание лиц отклонили: нужна биометрия")
	remember(v, team, "fact", "Grafana runs on port 3000")
	remember(v, team, "decided", "Jobs wait in a table", remember(v, team, "decided", "RabbitMQ carries the jobs"))
	remember(v, team, "decided", "The request timeout is 30 seconds")
	remember(v, team, "decided", "The request timeout is now 5 seconds")
	remember(v, "hermes@other", "rejected", "Terraform was too slow")
	ended := remember(v, team, "rejected", "Tailwind made pages heavy")
	testvault.Must(v.As(team).Forget(t.Context(), record.ForgetRequest{ID: ended}))
	testvault.Must(v.As("owner").AddLesson(t.Context(), lesson.AddRequest{Text: "Never run migrations in production"}))
	v.Page("hermes", "wiki/decisions/mapbox.md", "# Mapbox draws the tiles\n")
	v.Page("hermes", "wiki/decisions/stripe.md", "# Stripe takes the payments\n", "status=superseded")

	for prompt, want := range map[string][]string{
		"Add a GraphQL endpoint": {"Rejected, 2026-03-03: GraphQL was dropped"},
		"сделай распознавание лица на входе":    {"Распознавание лиц"},
		"Let's use RabbitMQ for the jobs":       {"Jobs wait in a table", "!RabbitMQ"},
		"Make the request timeout 30 seconds":   {"now 5 seconds (", "(older) Decided, 2026-03-08"},
		"Run the new migration in production":   {"Lesson: Never run migrations"},
		"Should we replace Mapbox for tiles?":   {"Decision page: Mapbox draws the tiles", "wiki/decisions/mapbox.md"},
		"Should we replace Stripe for payment?": nil,
		"Let's use Grafana":                     nil,
		"Let's use Terraform":                   nil,
		"Let's use Tailwind":                    nil,
		"Fix the failing test":                  nil,
		"":                                      nil,
	} {
		text := remind(t, v, prompt).Text
		expect.Equal(t, prompt+" gets "+text, text != "", want != nil)
		expect.Text(t, text, want...)
	}
}

func TestTheModelFindsADeadEndInOtherWords(t *testing.T) {
	t.Parallel()
	if !kernel.AreVectorized() {
		t.Skip("on this processor a prompt goes by words")
	}
	v := testvault.English(t)
	remember(v, "hermes@atlas", "rejected", "Собак в офисе запретили")
	remember(v, "hermes@atlas", "rejected", "GraphQL was dropped")
	const prompt = "Let's get a dog, or a puppy"
	expect.Equal(t, "without it", remind(t, v, prompt).Text, "")

	v.Model = toymodel.Install(t)
	expect.Equal(t, "before it has read the records", remind(t, v, prompt).Text, "")
	testvault.Must(v.As("owner").Embed(t.Context(), query.EmbedRequest{}))
	expect.Text(t, remind(t, v, prompt).Text, "Собак", "!GraphQL")
	expect.Equal(t, "another subject", remind(t, v, "Let's bake bread").Text, "")

	v.Check(os.Truncate(v.Model.File(), 100))
	expect.Text(t, remind(t, v, prompt+" and GraphQL").Text, "GraphQL", "!Собак", "!model")
}

func TestAReminderKeepsToItsTokens(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for i, name := range []string{"Kafka", "GraphQL", "Tailwind", "Terraform"} {
		reason := strings.Repeat("очень долго ", 30)
		remember(v, "hermes@atlas", "rejected", fmt.Sprint(name, " was dropped: ", reason, i))
	}
	found := remind(t, v, "Let's use Kafka, GraphQL, Tailwind and Terraform")
	expect.Equal(t, "it fits", cost.Tokens(found.Text) <= reminder.MaxTokens, true)
	expect.Equal(t, "the records that count as shown", len(found.Marks), strings.Count(found.Text, "was dropped"))
	expect.Text(t, found.Text, "…")
}
