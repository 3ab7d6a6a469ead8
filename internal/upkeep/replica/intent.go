package replica

import (
	"time"

	"nexus/internal/storage/local"
)

// Intent is an agent's word that its own file tool is about to change a file.
type Intent struct {
	Agent string    `json:"agent"`
	Until time.Time `json:"until"`
}

// IntentLasts covers the time that a host may wait for its user's permission.
const IntentLasts = 10 * time.Minute

// Intents holds them by path.
const Intents = local.File[map[string]Intent]("intents")
