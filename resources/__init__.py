"""The icon, the demo collection, the gain-training table and the Fisher codebook."""
