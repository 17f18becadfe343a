"""The parts that tabs and dialogs are built from."""
