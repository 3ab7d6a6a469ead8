package connect

import (
	"slices"
	"time"

	"nexus/internal/host"
	"nexus/internal/storage/local"
)

// fired holds the day on which each hook last ran, by firedKey.
const fired = local.File[map[string]string]("hooks")

func firedKey(h *host.Host, agent, event string) string { return h.Name + " " + agent + " " + event }

// NoteFired notes that a hook has run. It may fail, since only doctor asks.
func NoteFired(root string, h *host.Host, agent, event string, now time.Time) {
	key := firedKey(h, agent, event)
	today := now.Format(time.DateOnly)
	if days, _ := fired.Read(root); days[key] == today {
		return
	}
	_ = fired.Update(root, func(days *map[string]string) error {
		local.Put(days, key, today)
		return nil
	})
}

// NeverFired returns the hooks of a host that have not run for an agent in this clone since they were written.
func NeverFired(root string, h *host.Host, agent string) (events []string, err error) {
	days, err := fired.Read(root)
	for _, hook := range h.Hooks.Events {
		if !hook.IsOptional && days[firedKey(h, agent, hook.Name)] == "" {
			events = append(events, hook.Name)
		}
	}
	return events, err
}

// forgetFired is for hooks that have changed, which a host may no longer trust.
func (j *job) forgetFired() {
	if !j.host.HasHooks() || !slices.Contains(j.Files, j.host.HooksFile(j.Connection)) {
		return
	}
	_ = fired.Update(j.writer.Root, func(days *map[string]string) error { // doctor reports a damaged file
		for _, hook := range j.host.Hooks.Events {
			delete(*days, firedKey(j.host, j.Agent, hook.Name))
		}
		return nil
	})
}
