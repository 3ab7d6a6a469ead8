// Package token keeps the keys to nexus serve: hashed, in this clone only.
package token

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/local"
	"nexus/internal/team/roster"
	"nexus/internal/text/message"
	"nexus/vault"
)

// Key is a token, without its secret.
type Key struct {
	ID      string    `json:"id"`
	Agent   string    `json:"agent"`
	Project string    `json:"project,omitempty"`
	Created time.Time `json:"created"`
}

type storedKey struct {
	Key
	Hash string `json:"hash"`
}

const keys = local.File[[]storedKey]("tokens")

// NewSecret returns a token. It is random enough for a plain hash to keep it safe.
func NewSecret() string { return "nxs_" + rand.Text() }

func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Issued is a new token, which is shown this once.
type Issued struct {
	Key
	Token string `json:"token"`
}

// List is a list of tokens.
type List struct {
	Tokens []Key `json:"tokens"`
}

func checkOwner(by change.Caller) error {
	if err := by.Check(); err != nil {
		return err
	}
	if by.Agent != policy.Owner {
		return fault.New(fault.Denied, "only the owner manages tokens").WithHint("Ask the owner.")
	}
	return nil
}

// AddRequest asks for a token that stands for an agent, on the caller's project.
type AddRequest struct{ Agent string }

// Add makes it.
func (r AddRequest) Add(v *vault.Vault, by change.Caller, now time.Time) (Issued, error) {
	if err := checkOwner(by); err != nil {
		return Issued{}, err
	}
	holder := change.Caller{Agent: strings.ToLower(r.Agent), Project: by.Project}
	if err := roster.Admit(v.Team, holder); err != nil {
		return Issued{}, err
	}
	secret := NewSecret()
	hash := hashOf(secret)
	key := Key{ID: hash[:8], Agent: holder.Agent, Project: holder.Project, Created: now.Truncate(time.Second)}
	err := keys.Update(v.Root, func(all *[]storedKey) error {
		*all = append(*all, storedKey{Key: key, Hash: hash})
		return nil
	})
	return Issued{Key: key, Token: secret}, err
}

// ListRequest asks for the tokens.
type ListRequest struct{}

// List returns them.
func (ListRequest) List(root string) (List, error) {
	all, err := keys.Read(root)
	list := List{[]Key{}}
	for _, key := range all {
		list.Tokens = append(list.Tokens, key.Key)
	}
	return list, err
}

// RevokeRequest asks for the end of the token with an id, or of all of an agent's.
type RevokeRequest struct{ IDOrAgent string }

// Revoke ends them, and returns them.
func (r RevokeRequest) Revoke(root string, by change.Caller) (List, error) {
	if err := checkOwner(by); err != nil {
		return List{}, err
	}
	var revoked List
	err := keys.Update(root, func(all *[]storedKey) error {
		for _, key := range *all {
			if r.names(key) {
				revoked.Tokens = append(revoked.Tokens, key.Key)
			}
		}
		if len(revoked.Tokens) == 0 {
			return fault.New(fault.NotFound, "no token has that id or agent").
				WithHint("See %s.", message.Verb("token ls"))
		}
		*all = slices.DeleteFunc(*all, r.names)
		return nil
	})
	return revoked, err
}

func (r RevokeRequest) names(key storedKey) bool {
	return key.ID == r.IDOrAgent || key.Agent == strings.ToLower(r.IDOrAgent)
}

// Holder returns whose a token is.
func Holder(root, secret string) (change.Caller, bool) {
	all, _ := keys.Read(root) // then nobody gets in
	hash := []byte(hashOf(secret))
	for _, key := range all {
		if subtle.ConstantTimeCompare([]byte(key.Hash), hash) == 1 {
			return change.Caller{Agent: key.Agent, Project: key.Project}, true
		}
	}
	return change.Caller{}, false
}
