package service

import (
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/storage/local"
	"nexus/search"
	"nexus/vault"
)

// Context returns what the caller must know before it acts.
func (s *Service) Context(topic string, maxTokens int) (agentcontext.Context, error) {
	if maxTokens < 0 {
		return agentcontext.Context{}, fault.New(fault.Usage, "a budget of %d tokens holds nothing", maxTokens)
	}
	snap, err := s.Snapshot()
	if err != nil {
		return agentcontext.Context{}, err
	}
	r := agentcontext.Request{Agent: s.Agent, Project: s.Project, Topic: strings.TrimSpace(topic), MaxTokens: maxTokens, Now: s.Now()}
	if r.Topic != "" {
		index, err := search.Open(snap, search.Options{Progress: s.progress("indexing")})
		if err != nil {
			return agentcontext.Context{}, err
		}
		answer, err := index.Search(search.Query{Text: topic, Limit: 6})
		if index.Close(); err != nil {
			return agentcontext.Context{}, err
		}
		r.Passages = answer.Results
	}
	return agentcontext.Build(snap, r)
}

// heard holds the ids of the recent messages that each agent has been given.
const heard = local.File[map[string][]string]("heard")

// Messages returns what was said to the caller in the last week and has not been given to it yet.
func (s *Service) Messages() (messages []string, err error) {
	v, err := s.Open()
	if err != nil {
		return nil, err
	}
	since := s.Now().AddDate(0, 0, -7)
	history, err := v.History(since)
	history = slices.DeleteFunc(history, func(e vault.Entry) bool { return e.Time.Before(since) || !agentcontext.IsFor(&e, s.Agent) })
	if err != nil || len(history) == 0 {
		return nil, err
	}
	err = heard.Update(s.Root, func(given *map[string][]string) error {
		var ids []string
		for _, e := range history {
			if known := slices.Contains((*given)[s.Agent], e.ID); known || len(messages) < 10 {
				if ids = append(ids, e.ID); !known {
					messages = append(messages, agentcontext.Message(&e))
				}
			}
		}
		local.Put(given, s.Agent, ids)
		return nil
	})
	return messages, err
}
