package main

import (
	"context"

	"github.com/spf13/cobra"

	"nexus/internal/door/present"
	"nexus/internal/meaning/model"
	"nexus/internal/reading/query"
	"nexus/internal/service"
)

func init() { register(reading, 20, (*app).model) }

func (a *app) model() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Search by meaning and across languages",
		Long: "One embedding model serves all of a user's vaults, and runs inside Nexus.\n" +
			"It is kept in NEXUS_MODEL_DIR, or else in the user's cache folder.",
	}
	return group(cmd, a.modelInstall(), a.modelEmbed(), a.modelStatus(), a.modelRemove())
}

func (a *app) modelInstall() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Download the model, or take it from a folder",
		Long: "Downloads 480 MB from Hugging Face, or from HF_ENDPOINT, and keeps 125 MB of it.\n" +
			"A download that was cut short goes on from there. No other command downloads the model.",
		Args: cobra.NoArgs,
	}
	var r model.InstallRequest
	cmd.Flags().StringVar(&r.From, "from", "", "a `folder` with its model.safetensors and tokenizer.json")
	cmd.RunE = a.anywhere(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.InstalledModel)(s.InstallModel(ctx, r))
	})
	return cmd
}

func (a *app) modelEmbed() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "embed",
		Short: "Have the model read what is new in this vault",
		Long:  "serve and tick do this too, and each search a little. A run that was stopped goes on from there.",
		Args:  cobra.NoArgs,
	}
	cmd.RunE = a.inVault(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.ModelStatus)(s.Embed(ctx, query.EmbedRequest{}))
	})
	return cmd
}

func (a *app) modelStatus() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Check the model, and count what is pending", Args: cobra.NoArgs}
	cmd.RunE = a.anywhere(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.ModelStatus)(s.ModelStatus(ctx, query.StatusRequest{}))
	})
	return cmd
}

func (a *app) modelRemove() *cobra.Command {
	cmd := &cobra.Command{Use: "remove", Short: "Delete the model, and this vault's vectors", Args: cobra.NoArgs}
	cmd.RunE = a.anywhere(func(ctx context.Context, s *service.Service, _ []string) error {
		return show(a, present.RemovedModel)(s.RemoveModel(ctx))
	})
	return cmd
}

// anywhere runs a verb in the vault if there is one, and else with no root.
// A vault that is named must be there, unless the verb has no use for it.
func (a *app) anywhere(run verb) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := a.service()
		if err != nil && (a.namedVault() == "" || cmd.Name() == "install") {
			s, err = a.at("")
		}
		if err != nil {
			return err
		}
		return run(cmd.Context(), s, args)
	}
}
