"""What the window and the command line say about the facts that the workflows return."""
