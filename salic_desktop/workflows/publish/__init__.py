"""Sidecars, models and exports."""
