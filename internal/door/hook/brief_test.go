package hook_test

import (
	"fmt"
	"testing"
	"time"

	"nexus/internal/fixture/expect"
	"nexus/internal/host"
)

const wholeContext = "You are "

func TestAResumeGetsOnlyWhatIsNew(t *testing.T) {
	c := newChat(t, host.Codex)
	c.addLesson("Distances are in kilometres")
	raster := c.remember("decided", "Tiles are raster")
	expect.Text(t, c.start(""), wholeContext, "kilometres", "raster")
	expect.Equal(t, "with nothing new", c.start(host.Resumed), silence)

	c.addLesson("Heights are in metres")
	vector := c.remember("decided", "Tiles are vector", raster)
	news := c.start(host.Resumed)
	expect.Text(t, news, "Heights", "Tiles are vector", "replaced by "+vector, "!kilometres", "!"+wholeContext)
	expect.Equal(t, "told again", c.start(host.Resumed), silence)
	expect.Text(t, c.start(host.Compacted), wholeContext, "kilometres", "Heights")
}

func TestAResumeThatLostItsContextGetsAll(t *testing.T) {
	c := newChat(t, host.ClaudeCode)
	c.start("")
	c.transcript += ".fork"
	c.transcribe("Hello")
	expect.Text(t, c.start(host.Resumed), wholeContext)
}

func TestALongChatWithHermesStaysBriefed(t *testing.T) {
	c := newChat(t, host.Hermes)
	turn := func(history string) string {
		const extra = `, "extra": {"user_message": "Hi", "conversation_history": [{"role": "user", "api_content": %q}]}`
		return c.fire("pre_llm_call", fmt.Sprintf(extra, history))
	}
	history := turn("")
	expect.Text(t, history, wholeContext)
	expect.Equal(t, "the next turn", turn(history), silence)

	c.addLesson("Heights are in metres")
	c.remember("decided", "Tiles are vector")
	news := turn(history)
	expect.Text(t, news, "New lesson: Heights", "!vector", "!"+wholeContext)
	history += news
	expect.Equal(t, "the turn after that", turn(history), silence)

	history += "Use pnpm or yarn?"
	c.addLesson("Use pnpm")
	expect.Text(t, turn(history), "New lesson: Use pnpm")
	expect.Equal(t, "the turn after a short lesson", turn(history), silence)

	c.Now = c.Now.Add(7 * time.Hour)
	expect.Text(t, turn(history), "Tiles are vector", "!"+wholeContext)
	for range 2 {
		expect.Text(t, turn("A summary"), wholeContext, "Heights")
	}
}

func TestGeminiIsBriefedAtItsFirstPromptAndAfterASummary(t *testing.T) {
	c := newChat(t, host.Gemini)
	for range 2 {
		expect.Text(t, c.fire("BeforeAgent", ""), wholeContext)
		expect.Equal(t, "the next prompt", c.fire("BeforeAgent", ""), silence)
		c.transcribe("<state_snapshot>")
	}
}

func TestAContextThatFailedIsTriedAgain(t *testing.T) {
	c := newChat(t, host.Gemini)
	schema := c.Read("SCHEMA.md")
	c.Save("SCHEMA.md", "")
	expect.Text(t, c.fire("BeforeAgent", ""), "cannot give you your context")
	c.Save("SCHEMA.md", schema)
	expect.Text(t, c.fire("BeforeAgent", ""), wholeContext)
}
