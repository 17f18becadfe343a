"""Trips, feasts and places, which are a matter of time, position and folder."""
