"""The default learner's parts."""
