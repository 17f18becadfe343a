"""Completing keywords from the photos on which their owner has already written them."""
