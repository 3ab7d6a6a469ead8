package service

import (
	"nexus/internal/reading/linkgraph"
)

// Graph returns the link graph of the wiki.
func (s *Service) Graph() (linkgraph.Graph, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return linkgraph.Graph{}, err
	}
	return linkgraph.Of(snap), nil
}
