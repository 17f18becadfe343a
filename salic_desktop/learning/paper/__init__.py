"""The papers' own models."""
