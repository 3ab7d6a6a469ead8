package hook

import (
	"time"

	"nexus/internal/host"
	"nexus/internal/storage/local"
)

// fired holds the day on which each hook last ran, by firedKey.
const fired = local.File[map[string]string]("hooks")

func firedKey(h *host.Host, agent, event string) string { return h.Name + " " + agent + " " + event }

// noteFired may fail, since only doctor asks.
func (c call) noteFired() {
	key := firedKey(c.host, c.Agent, c.Name)
	today := c.Now().Format(time.DateOnly)
	if days, _ := fired.Read(c.Root); days[key] == today {
		return
	}
	_ = fired.Update(c.Root, func(days *map[string]string) error {
		local.Put(days, key, today)
		return nil
	})
}

// NeverFired returns the hooks of a host that have not run for an agent in this clone.
func NeverFired(root string, h *host.Host, agent string) (events []string, err error) {
	days, err := fired.Read(root)
	for _, hook := range h.Hooks.Events {
		if days[firedKey(h, agent, hook.Name)] == "" {
			events = append(events, hook.Name)
		}
	}
	return events, err
}
