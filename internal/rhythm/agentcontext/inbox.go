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

// maxDelivered bounds the messages of one answer. The others wait for the next.
const maxDelivered = 10

// Take returns the messages, which from then on count as given.
func (InboxRequest) Take(v *vault.Vault, agent string, now time.Time) (messages []string, err error) {
	since := now.AddDate(0, 0, -7)
	history, err := v.History(since)
	history = slices.DeleteFunc(history, func(e vault.Entry) bool { return e.Time.Before(since) || !isFor(&e, agent) })
	if err != nil || len(history) == 0 {
		return nil, err
	}
	err = heard.Update(v.Root, func(given *map[string][]string) error {
		var ids []string
		for _, e := range history {
			switch {
			case slices.Contains((*given)[agent], e.ID):
				ids = append(ids, e.ID)
			case len(messages) < maxDelivered:
				ids = append(ids, e.ID)
				messages = append(messages, wordMessage(&e))
			}
		}
		local.Put(given, agent, ids)
		return nil
	})
	return messages, err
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
