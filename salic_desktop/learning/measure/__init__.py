"""Gain, agreement and the tag audit."""
