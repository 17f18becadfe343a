"""Pictures and words to vectors; fetching and building the models that do it."""
