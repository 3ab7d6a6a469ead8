package service

import (
	"context"

	"nexus/internal/meaning/model"
	"nexus/internal/meaning/vectors"
	"nexus/internal/reading/query"
)

// InstallModel puts the embedding model in place. It needs no vault.
func (s *Service) InstallModel(ctx context.Context, r model.InstallRequest) (model.Outcome, error) {
	r.Progress = s.progress("downloading, MB")
	return r.Install(ctx, s.Model)
}

// RemoveModel deletes it, and the vectors of the vault if there is one.
func (s *Service) RemoveModel(context.Context) (model.Outcome, error) {
	outcome, err := s.Model.Remove()
	if err == nil && s.Root != "" {
		err = vectors.Remove(s.Root)
	}
	return outcome, err
}

// Embed brings the vault's vectors up to date.
func (s *Service) Embed(ctx context.Context, r query.EmbedRequest) (query.Status, error) {
	return searching(ctx, s, func(in query.Searcher) (query.Status, error) {
		in.Options.Progress = s.progress("embedding")
		return in.Embed(ctx, r)
	})
}

// ModelStatus tells whether the model is sound, and how far the vault's vectors are.
func (s *Service) ModelStatus(ctx context.Context, r query.StatusRequest) (query.Status, error) {
	if s.Root == "" {
		return query.StatusOf(s.Model, ""), nil
	}
	return searching(ctx, s, func(in query.Searcher) (query.Status, error) { return in.Status(r) })
}
