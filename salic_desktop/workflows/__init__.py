"""What a curator does. The window and the command line both call these."""
