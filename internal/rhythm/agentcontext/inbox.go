package agentcontext

import (
	"fmt"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/storage/action"
	"nexus/internal/storage/local"
	"nexus/internal/text/moment"
	"nexus/vault"
)

// InboxRequest asks for what was said to the caller in the last week, and has not been given to it yet.
type InboxRequest struct{}

// heard holds the ids of the recent messages that each agent has been given.
const heard = local.File[map[string][]string]("heard")

const (
	// messageDays is how long a message is given again, or to an agent that has not had it.
	messageDays = 7
	// maxDelivered bounds the messages of one answer. The others wait for the next.
	maxDelivered = 10
)

// Take returns the messages, which from then on count as given.
func (InboxRequest) Take(v *vault.Vault, agent string, now time.Time) (messages []string, err error) {
	said, err := saidTo(v, agent, now.AddDate(0, 0, -messageDays))
	if err != nil || len(said) == 0 {
		return nil, err
	}
	err = heard.Update(v.Root, func(given *map[string][]string) error {
		var ids []string
		messages, ids = deliver(said, (*given)[agent])
		local.Put(given, agent, ids)
		return nil
	})
	return messages, err
}

func saidTo(v *vault.Vault, agent string, since time.Time) ([]vault.Entry, error) {
	history, err := v.History(since)
	isOther := func(e vault.Entry) bool { return e.Time.Before(since) || !isFor(&e, agent) }
	return slices.DeleteFunc(history, isOther), err
}

// deliver words the entries that were not given before, and returns the ids of all that are given by now.
func deliver(said []vault.Entry, givenBefore []string) (messages, given []string) {
	for _, e := range said {
		switch {
		case slices.Contains(givenBefore, e.ID):
			given = append(given, e.ID)
		case len(messages) < maxDelivered:
			given = append(given, e.ID)
			messages = append(messages, wordMessage(&e))
		}
	}
	return messages, given
}

// isFor reports whether an entry is a message to an agent.
func isFor(e *vault.Entry, agent string) bool {
	isAddressed := e.For != "" && (e.For == agent || e.For == policy.Base(agent))
	return isAddressed && e.Agent != agent && action.Of(e.Action).TellsAgent
}

// wordMessage words an entry for the agent that it is for.
func wordMessage(e *vault.Entry) string {
	text := quoted(e.Message, "nexus log "+e.ID)
	return fmt.Sprintf("%s, %s%s: %s", e.Time.Format(moment.Minute), e.Agent, action.Of(e.Action).Lead, text)
}
