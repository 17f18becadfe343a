"""The tabs in the centre of the window."""
