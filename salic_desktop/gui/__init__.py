"""The `salic-desktop` window: the only place that imports Qt."""
