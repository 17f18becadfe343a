"""The `salic` command."""
