"""Every action of the window, each with what it does and when it can be used."""
