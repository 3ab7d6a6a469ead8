package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/service"
	"nexus/internal/team/token"
)

func init() { register(theTeam, 8, (*app).token) }

func (a *app) token() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Keys for nexus serve",
		Long:  "Only the owner adds and revokes them. They are kept hashed, outside git.",
	}
	return group(cmd, a.tokenAdd(), a.tokenList(), a.tokenRevoke())
}

func (a *app) tokenAdd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME",
		Short: "Make a token that stands for an agent, on --project if given",
		Args:  cobra.ExactArgs(1),
	}
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		return show(a, present.NewToken)(s.AddToken(ctx, token.AddRequest{Agent: args[0]}))
	})
	return cmd
}

func (a *app) tokenList() *cobra.Command {
	cmd := &cobra.Command{Use: "ls", Short: "List the tokens, without their secrets", Args: cobra.NoArgs}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.Tokens)(s.Tokens(ctx, token.ListRequest{}))
	})
	return cmd
}

func (a *app) tokenRevoke() *cobra.Command {
	cmd := &cobra.Command{Use: "revoke ID|NAME", Short: "End a token, or all of an agent's", Args: cobra.ExactArgs(1)}
	cmd.RunE = a.acting(func(ctx context.Context, s *service.Service, args []string) error {
		return show(a, present.RevokedTokens)(s.RevokeToken(ctx, token.RevokeRequest{IDOrAgent: args[0]}))
	})
	return cmd
}
