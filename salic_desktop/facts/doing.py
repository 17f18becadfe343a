"""What long work is doing just now."""

from salic_desktop.facts.fact import Kind, Text


class Doing(Kind):
    # In general
    WORKING = Text("Working")

    # Models
    PREPARING_MODEL = Text("Preparing {model}")
    DOWNLOADING = Text("Downloading {model} (MB)")

    # Files
    LOOKING_FOR_PHOTOS = Text("Looking for photos")

    # Backups
    COPYING_LIBRARY = Text("Copying the library")
    COPYING_AGAIN = Text("Starting again, as it changed")
    COPYING_BACKUP = Text("Copying the backup")

    # The open library
    READING_FIRST_PHOTOS = Text("Reading the first photos")
    READING_LIKELY_PHOTOS = Text("Reading likely photos")
    LOADING_PHOTOS = Text("Loading photos")
    LEARNING_KEYWORDS = Text("Learning the keywords")

    # Importing
    READING_MEANINGS = Text("Reading what the tags mean")
    ENCODING = Text("Encoding with {encoder}")
    COPYING_MODELS = Text("Copying models")
    READING_TAGS = Text("Reading tags")
    READING_FACE_NAMES = Text("Reading the names of faces")
    FINDING_FACES = Text("Finding faces")
    COMPARING_CHANGED = Text("Comparing changed photos")
    LOOKING_FOR_MOVED = Text("Looking for moved photos")
    LOOKING_AT_MISSING = Text("Looking at missing photos")
    LOOKING_AT_NEW = Text("Looking at new photos")
    IMPORTING = Text("Importing photos")
    LISTING_PHOTOS = Text("Listing photos")
    READING_CATALOGUE = Text("Reading {name}")

    # Teaching and editing
    FINDING_LIKELY_PHOTOS = Text("Finding likely photos")
    TRAINING = Text("Training and ranking")
    RUNNING_HANDS_FREE = Text("Hands-free rounds")
    CHOOSING_PHOTOS = Text("Choosing the next photos")

    # Measuring
    COMPARING = Text("Comparing")
    CHOOSING_CHECKS = Text("Choosing check photos")
    MEASURING_GAIN = Text("Measuring gain")
    PREDICTING_GAIN = Text("Predicting gain")

    # Writing and exporting
    COPYING_PHOTOS = Text("Copying photos")
    READING_KEYWORDS = Text("Reading keywords")
    READING_SIDECARS = Text("Reading sidecars")
    WRITING_SIDECARS = Text("Writing sidecars")
    RESTORING_SIDECARS = Text("Restoring sidecars")

    # Studies
    RUNNING_TRIALS = Text("Running trials")
    RUNNING_LOOP = Text("Running the loop")
    TRYING_STRATEGY = Text("Trying “{name}”")
