"""Between the library and the function that reconciles a sidecar: what it wants, has seen, and then stores."""
