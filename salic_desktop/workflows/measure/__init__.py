"""Predicted and actual gain, and the tags beside the person."""
