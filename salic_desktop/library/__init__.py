"""An open library: its handle, the settings, and what is held in memory."""
