"""What stops a piece of work. Each names the cause and, where there is one, the fix."""

from salic_desktop.facts.fact import Counted, Kind, Text


class Problem(Kind):
    # In general
    CANCELLED = Text("Cancelled. Everything done so far is kept.")
    NO_PHOTOS = Text("The library has no photos yet. Import a folder, or rescan it.")
    NOTHING_TO_LEARN_FROM = Text(
        "No tag matches this concept and no photo is labelled yes. Label a few photos that show it."
    )
    NEEDS_TRUE_LABELS = Text("This strategy needs true labels. Import them first.")

    # Models
    DOWNLOAD_DAMAGED = Text("The download of {repository} was incomplete or damaged. Try again.")
    NO_SUCH_ENCODER = Text("This version has no encoder {name}. It has {names}.")
    MODEL_UNLOADABLE = Text("The model file {graph} cannot be loaded. Delete it, and it is made again.")
    MODEL_DAMAGED = Text("The model {model} is damaged in {folder}.")
    MODEL_ABSENT = Text("The model {model} is not in {folder}.")
    DOWNLOAD_FAILED = Text(
        "It could not be downloaded. {cause} Try again, or run `salic models fetch FOLDER` on a connected machine, "
        "copy the folder here, and choose it in Settings or with SALIC_MODELS."
    )
    NEEDS_OPENCV = Text('Fisher vectors need OpenCV. Install it with: pip install ".[fisher]"')

    # Files
    CATALOGUE_BUSY = Text("{name} keeps changing. Try again when its program is idle.")
    CATALOGUE_DAMAGED = Text("{name} is damaged, or from a version that this app cannot read: {cause}")
    NOT_A_CATALOGUE = Text("{name} is a database, but no catalogue of digiKam, darktable or Lightroom Classic.")
    NOT_YES_OR_NO = Text("{name}, line {line}: the label is “{word}”, but must be yes or no.")
    NO_SPLIT_COLUMN = Text("{name} needs the columns “file”, “split” and one for each concept.")
    CSV_TOO_LARGE = Text("{name} is over the limit of {number} MB.")
    NO_HEADER = Text("{name} needs a header row with the columns “file” and “{value_name}”.")
    NO_DARKTABLE_DATA = Text("darktable keeps the names of its tags in {data}, which must lie beside {name}.")
    NOT_CSV = Text("{name} cannot be read as CSV. {cause}")
    BAD_LINE = Text("{name}, line {line}: {cause}")

    # The library file
    NO_BACKUP = Text("There is no backup at {path}.")
    LIBRARY_DAMAGED = Text("{name} is damaged. This app has not changed it.")
    DISK_FULL = Text("{name} cannot grow because the disk is full. Free some space; earlier work is safe.")
    DISK_FAILING = Text(
        "{name} cannot be read or written: the disk is full, failing or unplugged. Earlier work is safe."
    )
    LIBRARY_READ_ONLY = Text("{name} or its folder is read-only.")
    LIBRARY_UNOPENABLE = Text("{name} cannot be opened: check that it and its folder can be read and written.")
    LIBRARY_BUSY = Text("{name} is in use by another program. Close that first.")
    LIBRARY_FOLDER_GONE = Text("The folder of {name} is gone. Put it back; earlier answers are safe.")
    OVERWRITTEN = Text("Another program wrote over {name} while it was open.")
    CANNOT_LOCK = Text("{name} or its folder is read-only. Copy it to a folder that you can write to.")
    LIBRARY_IN_USE = Text("{name} is in use by another window or command. Close that first.")
    NO_LIBRARY = Text("There is no library at {path}. Make one by importing a folder.")
    NOT_A_LIBRARY = Text("{name} is not a SALIC library, or is too damaged to be recognised.")
    LIBRARY_TOO_NEW = Text("{name} was made by a newer SALIC Desktop (format {version}). Update the app.")
    ENCODER_JUST_CHANGED = Text("The library's encoder has just been changed. Try again.")

    # Backups
    WILL_NOT_REPLACE_LIBRARY = Text("{target} is a library that has been worked in, and will not be replaced.")
    RESTORED_FROM_ITSELF = Text("A library cannot be restored from itself.")
    WILL_NOT_REPLACE_FILE = Text("{library} is not a library, and will not be replaced.")
    NO_PARENT_FOLDER = Text("There is no folder {parent}.")

    # The open library
    SETTINGS_DAMAGED = Text("{path} is damaged. Delete it to return to the default settings.")
    HAS_OTHER_ENCODER = Text("{name} uses the encoder {encoder}. Change it with `salic encoder`.")
    IS_A_PERSON = Text("“{name}” is a person, known by their face.")
    IS_AN_OCCASION = Text("“{name}” is an occasion, known by time and place.")
    ONLY_FOR_THINGS = Text(
        "Only things have models to export or carry, and the paper's rounds. If it is a thing, change its kind."
    )

    # Importing
    NOT_A_FOLDER = Text("{path} is not a folder.")
    FOLDER_NOT_UNICODE = Text("The name of {folder} is not valid Unicode. Rename the folder.")
    FOLDERS_OVERLAP = Text("{path} overlaps another of the library's folders.")
    OTHER_PHOTOS_THERE = Text("{path} does not hold the photos that were in {folder}.")
    NO_SUCH_FOLDER = Text("{path} is not in the library, which has: {names}.")
    SAME_AND_DIFFERENT = Text("{name} cannot be both the same and different.")
    NOT_IN_DOUBT = Text("{name} is not among the photos in doubt.")
    NO_SUCH_CATALOGUE = Text("{path} is not one of the library's catalogues. It has: {known}.")

    # Teaching and editing
    CARRIED_FROM_OTHER_ENCODER = Text("“{name}” was learnt with {encoder}, but this library uses {library}.")
    CARRIED_FROM_ITSELF = Text("That is this library. Choose another one, or an exported model.")
    NOTHING_TO_CARRY = Text("“{name}” has learnt nothing in {source} yet.")
    NOTHING_ADOPTED = Text("No photo has the keyword {names:some}. Nothing was adopted.")
    ANNOTATOR_IS_ORACLE = Text("“{name}” is the name of an oracle. Choose another for an annotator.")
    ANNOTATOR_TOO_LONG = Text("An annotator's name has at most {most} characters.")
    NO_SUCH_CONCEPT = Text("There is no concept “{name}”. The library has: {known}.")
    FOR_AND_AGAINST = Text("“{tag}” cannot count both for and against.")
    DESCRIPTION_TOO_LONG = Text("A description has at most {most} characters.")
    NO_SUCH_DELETED = Text("No deleted concept is called “{name}”. The deleted ones are: {known}.")
    KEYWORD_TOO_LONG = Text("A keyword has at most {most:,} characters.")
    BAD_THRESHOLD = Text("The threshold is a probability between 0 and 1.")
    BAD_PROMISE = Text("A promise is from {lowest:.0%} to {highest:.0%} right, or “confirmed”.")
    BAD_NAME = Text("A concept needs a name of 1 to {most} characters.")
    NAME_TAKEN = Text("There is already a concept “{name}”.")
    BAD_KEYWORD = Text("A keyword needs 1 to {most:,} characters.")
    KEYWORD_RESERVED = Text("“{keyword}” is kept for this app or a photo manager, and cannot be one of your keywords.")
    ADDED_AND_REMOVED = Text("“{keyword}” cannot be both added and removed.")
    NOT_READ_YET = Counted(
        "1 photo has not been read yet. Wait for the import.",
        "{n:,} photos have not been read yet. Wait for the import.",
    )
    LINES_DISAGREE = Text("{name}: lines {lines} and {line} disagree about {file}.")
    NOT_A_PERSON = Text("“{name}” is not a person. Choose another name, or change its kind first.")
    BAD_ROUND_SIZE = Text("A round has 1 to {most:,} photos.")
    NOTHING_TO_SUGGEST = Text("No photo is left to suggest for “{name}”. Import more photos, or export the model.")
    BELOW_ITSELF = Text("“{old}” cannot be moved below itself.")
    SEVERAL_BRANCHES = Text("“{keyword}” is on several branches: {names:some}. Give its whole path.")
    NO_SUCH_KEYWORD = Text("No photo has the keyword “{keyword}”.")
    ANSWERS_CONFLICT = Text(
        "Your answers for “{old}” and “{new}” differ on {conflicts:,} of the photos. Nothing was merged. Say which "
        "stand: --conflicts yes, no or ask."
    )
    BAD_PAGE_SIZE = Text("A page has 1 to {most:,} photos.")
    LABELS_NO_PHOTO = Text("{name} labels no photo of this library.")

    # Searching
    SEARCH_TOO_LONG = Text("A search has at most {most:,} characters and {deepest} brackets.")
    STRAY_BRACKET = Text("The search closes a bracket that it has not opened.")
    NOT_A_DATE = Text("“{text}” is no date. Write taken:2019, taken:2019-07-14 or taken:2018..2019-06.")
    NO_SUCH_DATE = Text("There is no such date: {date}.")

    # Measuring
    SAME_ORACLE_TWICE = Text("Choose two different oracles.")
    NO_SEED = Text("Gain is measured from your first labels. Say yes to a few photos and no to a few first.")
    ALL_LABELLED = Text("Every photo is already labelled, so none is left to check.")
    NOTHING_TO_CHECK = Text("No photo is left to check: each is labelled, in the current round, or already checked.")
    NO_SUCH_STRATEGY = Text("There is no strategy “{name}”. There are: {names}.")
    NO_SUCH_ORACLE = Text("There is no oracle “{name}”. There are: {names}.")

    # Writing and exporting
    WILL_NOT_OVERWRITE = Text(
        "{path} is a photo, a sidecar, a catalogue or a library, and will not be replaced. Choose another name."
    )
    FOLDER_NOT_EMPTY = Text("{folder} is not empty. Choose a new or empty folder.")
    FOLDER_AMONG_PHOTOS = Text("{folder} is inside the library's own photos. Choose a folder outside them.")
    NOTHING_TO_HAND_OVER = Text("No photo has a keyword to hand over.")
    NOT_A_MODEL = Text("{name} is not a SALIC model, or is damaged.")
    MODEL_TOO_NEW = Text("{name} was made by a newer SALIC Desktop. Update the app.")
    MODEL_OF_OTHER_ENCODER = Text("The model was trained on {encoder} features, but the library uses {library}.")
    MODEL_OF_OTHER_WIDTH = Text("The model has {count} weights, but {encoder} has {width}.")
    NOTHING_WRITTEN = Text("No tags have been written from this library.")

    # Studies
    NOT_A_COLLECTION = Text("{folder} needs pool/, test/, tags.csv and labels.csv.")
    NO_TRUE_LABEL = Text("labels.csv has no row for {split}/{file}.")
    TOO_FEW_CONCEPTS = Text("Leaving one concept out needs at least three concepts.")
    NO_SUCH_STUDY = Text("There is no study “{name}”. There are: {known}.")
    NOT_IN_COLLECTION = Text("The collection has no concept “{name}”. It has: {known}.")
    ONE_SIDED_CONCEPT = Text("“{name}” needs both positives and negatives in the pool.")
