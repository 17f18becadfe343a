"""Searching and listing. Nothing here writes."""
