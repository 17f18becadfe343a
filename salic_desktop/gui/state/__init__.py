"""An open library as the window sees it, and its background work."""
