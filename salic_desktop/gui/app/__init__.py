"""The window's frame: launching, menus and actions."""
