package service

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
	"nexus/internal/storage/local"
)

// Key is a token for HTTP, without its secret.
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

func hashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Issued is a new token, which is shown this once.
type Issued struct {
	Key
	Token string `json:"token"`
}

// Keys is a list of tokens.
type Keys struct {
	Tokens []Key `json:"tokens"`
}

func (s *Service) ownerOnly() error {
	if err := s.named(); err != nil || s.Agent == policy.Owner {
		return err
	}
	return fault.New(fault.Denied, "only the owner manages tokens").WithHint("Ask the owner.")
}

// AddToken makes a token that stands for an agent on the caller's project.
func (s *Service) AddToken(agent string) (Issued, error) {
	agent = strings.ToLower(agent)
	if err := cmp.Or(s.ownerOnly(), s.Known(agent)); err != nil {
		return Issued{}, err
	}
	token := NewSecret()
	key := Key{ID: hashOf(token)[:8], Agent: agent, Project: s.Project, Created: s.Now().Truncate(time.Second)}
	return Issued{key, token}, keys.Update(s.Root, func(all *[]storedKey) error {
		*all = append(*all, storedKey{key, hashOf(token)})
		return nil
	})
}

// Tokens lists the tokens.
func (s *Service) Tokens() (Keys, error) {
	all, err := keys.Read(s.Root)
	list := Keys{[]Key{}}
	for _, key := range all {
		list.Tokens = append(list.Tokens, key.Key)
	}
	return list, err
}

// RevokeToken ends the token with an id, or all of an agent's, and returns those.
func (s *Service) RevokeToken(idOrAgent string) (revoked Keys, err error) {
	if err := s.ownerOnly(); err != nil {
		return revoked, err
	}
	err = keys.Update(s.Root, func(all *[]storedKey) error {
		*all = slices.DeleteFunc(*all, func(key storedKey) bool {
			match := key.ID == idOrAgent || key.Agent == strings.ToLower(idOrAgent)
			if match {
				revoked.Tokens = append(revoked.Tokens, key.Key)
			}
			return match
		})
		if len(revoked.Tokens) == 0 {
			return fault.New(fault.NotFound, "no token has that id or agent").WithHint("See nexus token ls.")
		}
		return nil
	})
	return revoked, err
}

// Bearer returns whose a token is.
func (s *Service) Bearer(token string) (Key, bool) {
	all, _ := keys.Read(s.Root) // then nobody gets in
	for _, key := range all {
		if subtle.ConstantTimeCompare([]byte(key.Hash), []byte(hashOf(token))) == 1 {
			return key.Key, true
		}
	}
	return Key{}, false
}
