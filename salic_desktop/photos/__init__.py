"""Files on disk: scanning, decoding, keywords and sidecars."""
