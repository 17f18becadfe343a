"""What a piece of work has done, or has noticed on the way."""

from salic_desktop.facts.fact import Counted, Kind, Text


class Note(Kind):
    # In general
    NONE_WAITING = Text(
        "No concept is waiting: each needs a page of answers or an adopted keyword, and no earlier hands-free run."
    )

    # Models
    RESCAN_FETCHES_IT = Text("A rescan fetches it.")

    # Files
    ENCODING_GUESSED = Text("{name} is not UTF-8, and was read as {encoding}.")
    THAT_GIVES = Text("That gives “{example}”.")
    SAVE_AS_UTF_8 = Text("If that is wrong, save it as UTF-8 and import it again.")

    # The library file
    BACKUP_HAS_MORE = Counted(
        "{name} lacks 1 answer that its latest backup has.", "{name} lacks {n:,} answers that its latest backup has."
    )
    BACKUP_FAILED = Text("The automatic backup could not be made: {cause}")
    DELETED_WHILE_OPEN = Text("{name} was deleted or moved while open, and has been put back.")
    REPLACED_WHILE_OPEN = Text(
        "{name} was replaced while open, and has been put back. The other file is kept as “{other}”."
    )
    COPY_HAD_MORE = Counted("1 answer that only it had came in.", "{n:,} answers that only it had came in.")
    ANSWERS_PUT_BACK = Text("Every earlier answer has been put back.")
    ANSWERS_PUT_BACK_WITHOUT_PHOTOS = Text(
        "Every earlier answer has been put back, and a rescan reads the photos again."
    )
    OTHER_FILE_KEPT = Text("The other file is kept as “{name}”.")
    NOES_SET_ASIDE = Counted(
        "An earlier version took 1 missing tag for your no, although no sidecar showed that you had removed the "
        "keyword. Those noes are set aside: your own answers count again, and the next write puts the tags back. Undo"
        " takes this back.",
        "An earlier version took {n:,} missing tags for your no, although no sidecar showed that you had removed the "
        "keyword. Those noes are set aside: your own answers count again, and the next write puts the tags back. Undo"
        " takes this back.",
    )

    # Backups
    CONCEPTS_RESTORED = Counted(
        "The concepts are as the backup had them, with 1 answer. Undo takes this back.",
        "The concepts are as the backup had them, with {n:,} answers. Undo takes this back.",
    )
    LIBRARY_RESTORED = Counted("Restored {name}, with 1 answer.", "Restored {name}, with {n:,} answers.")
    RESCAN_TO_READ = Text("Rescan it to read the photos again.")
    EARLIER_FILE_KEPT = Text("The file that was there is kept as “{name}”.")
    BROUGHT_BACK = Counted("Brought back 1 answer.", "Brought back {n:,} answers.")
    RESCAN_TO_FIND = Text("Rescan to find their photos.")

    # The open library
    ROWS_UNMATCHED = Counted("1 row matches no photo: {names:some}.", "{n:,} rows match no photo: {names:some}.")
    PARTLY_READ = Text("{read:,} of {total:,} photos have been read so far, and every figure speaks only of those.")
    ROW_AMBIGUOUS = Text("{name} (fits {count:,} photos; give its full path)")
    ROW_SKIPPED = Text("{name} (was skipped)")

    # Importing
    CATALOGUE_TAGGED = Counted("{name} tagged 1 file.", "{name} tagged {n:,} files.")
    CATALOGUE_STRAYS = Counted(
        "1 of its photos matches no file: {names:some}.", "{n:,} of its photos match no file: {names:some}."
    )
    NO_LANGUAGE_MODEL = Text("Tags will match by spelling alone until a rescan finds the language model. {cause}")
    SAME_ENCODER = Text("The library already uses {name}.")
    NEW_ENCODER = Text("The library now uses {name}.")
    NO_FACE_MODELS = Text("The faces in new photos wait until a rescan finds the models. {cause}")
    FOLDER_MOVED = Text("{path} has moved to {place}. If it is only unplugged, import it again.")
    NO_KEYWORDS = Text(
        "No photo has a keyword. digiKam, darktable and Lightroom keep theirs in a catalogue (digikam4.db, library.db"
        " or a .lrcat file), which can be given as the tags file."
    )
    CATALOGUE_NEARBY = Text(
        "{unread} is a photo manager's catalogue. To read it, import again with it as the tags file."
    )
    CATALOGUE_UNREAD = Text("A catalogue was not read, and its earlier tags are kept. {cause}")
    FROM_THUMBNAILS = Counted(
        "1 photo was encoded from its thumbnail.", "{n:,} photos were encoded from their thumbnails."
    )

    # Teaching and editing
    NO_ROW_FOR_IT = Text("{name} has no row with a yes or a no for it.")
    LABELLED = Counted("Labelled 1 photo for “{name}”.", "Labelled {n:,} photos for “{name}”.")
    NOTHING_MATCHES = Text("No tag matches this name. Say yes to any that show it, or find some under Photos.")
    ALREADY_TAUGHT = Text(
        "The classifier already draws on every tag, so this adds little. Your own answers teach it more."
    )
    NO_TAGS = Text("No photo has tags, so suggestions follow the pictures alone.")
    FEW_TAGS_MATCH = Text(
        "Few or no other photos have a matching tag, so the pictures lead. Edit the concept to name some."
    )
    TAGS_MISLEAD = Text("The photos with matching tags look unlike your examples, so they count for little.")
    STOPPED_AT_LIMIT = Text("Stopped because it reached the limit of rounds in Settings.")
    STOPPED_FOR_TAGS = Text("Stopped because the tags are no reliable guide to this concept.")
    STOPPED_EXHAUSTED = Text(
        "Stopped because too few photos are left that are both informative and confidently tagged."
    )
    RAN_HANDS_FREE = Counted(
        "1 hands-free round added {labels:,} oracle labels.", "{n:,} hands-free rounds added {labels:,} oracle labels."
    )
    NO_LABELS_ADDED = Text("Hands-free: no labels added.")
    ORACLE_ROWS_LEFT_OUT = Counted(
        "1 row from the oracle was left out; clear a row's source to make it yours.",
        "{n:,} rows from the oracle were left out; clear a row's source to make it yours.",
    )
    SOME_ARE_CHECKS = Counted(
        "1 is a check photo, which measures and does not train.",
        "{n:,} are check photos, which measure and do not train.",
    )
    SOME_ARE_DISPUTED = Counted(
        "On 1 another annotator differs. Both answers are kept.",
        "On {n:,} another annotator differs. Both answers are kept.",
    )

    # Searching
    UNDATED = Text("No date")

    # Measuring
    OWN_CHECKS_STAND = Counted(
        "On 1 check photo your own answer differs, and stands.",
        "On {n:,} check photos your own answer differs, and stands.",
    )
    TRUTH_KEPT = Counted("Kept 1 true label.", "Kept {n:,} true labels.")
    CHECKS_DRAWN = Counted("Drew 1 check photo from them.", "Drew {n:,} check photos from them.")

    # Writing and exporting
    RUN_OSXPHOTOS = Text("On the Mac, with osxphotos installed, this adds the keywords in Photos:\n{command}")
    RUN_EXIFTOOL = Text(
        "This changes the keywords inside the photos, and keeps each as it was, as NAME_original:\n{command}"
    )
    TAKEN_OUT_THERE = Counted(
        "1 written keyword was taken out in another program, which counts as a no. Undo takes that back.",
        "{n:,} written keywords were taken out in another program, which counts as a no. Undo takes that back.",
    )
    PUT_BACK_THERE = Counted(
        "1 keyword was put back there, which counts as a yes.",
        "{n:,} keywords were put back there, which counts as a yes.",
    )
    SAVED_OVER = Counted(
        "1 written keyword has gone from a sidecar that another program saved over.",
        "{n:,} written keywords have gone from sidecars that another program saved over.",
    )
    SAVING_OVER_IS_NO_ANSWER = Text("That is no answer: the next write puts them back, unless you answer no here.")
    PHOTO_CHANGED = Text("{photo} is missing or has changed. Rescan, and write again.")
    OUT_OF_REACH = Text("{path}: {cause}")
    LEFT_ALONE = Text("{path} was left alone. {cause}")
