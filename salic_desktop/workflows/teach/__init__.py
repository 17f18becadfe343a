"""Concepts, their rounds, and a person's answers."""
