"""What some picture formats need beyond Pillow."""
