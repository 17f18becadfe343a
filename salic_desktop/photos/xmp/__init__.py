"""XMP: reading keywords from it, and editing a sidecar without disturbing the rest."""
