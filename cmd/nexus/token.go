package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
)

func (a *app) token() *cobra.Command {
	keys := func(verb string) func(service.Keys, error) error {
		return show(a, func(k service.Keys) (t present.Text) {
			for _, key := range k.Tokens {
				t.Result += strings.TrimSpace(strings.Join([]string{verb, key.ID, key.Created.Format(time.DateOnly), key.Agent, key.Project}, " ")) + "\n"
			}
			return t
		})
	}
	add := &cobra.Command{Use: "add NAME", Short: "Make a token that stands for an agent, on --project if given", Args: cobra.ExactArgs(1),
		RunE: a.acting(func(s *service.Service, args []string) error {
			return show(a, func(i service.Issued) present.Text {
				return present.Text{Result: i.Token + "\n", Remarks: "It is not shown again. Send it as Authorization: Bearer TOKEN. Its id is " + i.ID + ".\n"}
			})(s.AddToken(args[0]))
		})}
	ls := &cobra.Command{Use: "ls", Short: "List the tokens, without their secrets", Args: cobra.NoArgs,
		RunE: a.reading(func(s *service.Service, _ []string) error { return keys("")(s.Tokens()) })}
	revoke := &cobra.Command{Use: "revoke ID|NAME", Short: "End a token, or all of an agent's", Args: cobra.ExactArgs(1),
		RunE: a.acting(func(s *service.Service, args []string) error { return keys("revoked")(s.RevokeToken(args[0])) })}
	return group("token", "Keys for nexus serve", "Only the owner adds and revokes them. They are kept hashed, outside git.", add, ls, revoke)
}
