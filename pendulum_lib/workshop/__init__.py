"""The bond-graph workshop, where the reader builds a model. docs/workshop.md shows how the parts fit."""
