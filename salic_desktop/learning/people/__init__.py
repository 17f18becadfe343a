"""Telling people apart by their faces."""
