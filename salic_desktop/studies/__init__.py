"""The papers' experiments, on a labelled collection."""
