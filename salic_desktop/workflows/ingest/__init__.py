"""Bringing photos and their tags in, and following them as they change."""
