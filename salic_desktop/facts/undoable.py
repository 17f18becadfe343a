"""The names of the steps that undo takes back."""

from salic_desktop.facts.fact import Counted, Kind, Text


class Undoable(Kind):
    # The library file
    BRING_IN_COPY = Text("Bring in the other copy's answers")
    PUT_BACK_OVERWRITTEN = Text("Put back the answers that were written over")
    SET_ASIDE_NOES = Counted("Set aside 1 inferred no", "Set aside {n:,} inferred noes")

    # Backups
    RESTORE_BACKUP = Text("Restore a backup")
    BRING_BACK = Text("Bring back a backup's answers")

    # Importing
    SETTLE_CHANGED = Counted("Settle 1 changed photo", "Settle {n:,} changed photos")

    # Teaching and editing
    CARRY = Text("Bring “{name}” from {source}")
    ADOPT = Counted("Adopt 1 keyword", "Adopt {n:,} keywords")
    SETTLE = Counted("Settle 1 photo for “{name}”", "Settle {n:,} photos for “{name}”")
    CREATE = Text("New concept “{name}”")
    CREATE_KEYWORD = Text("New keyword “{name}”")
    EDIT = Text("Edit “{name}”")
    RENAME = Text("Rename “{name}”")
    DELETE = Text("Delete “{name}”")
    RESTORE = Text("Restore “{name}”")
    SET_KEYWORD = Text("Keyword of “{name}”")
    SET_GROUP = Text("Group of “{name}”")
    SET_KIND = Text("Kind of “{name}”")
    SET_THRESHOLD = Text("Threshold of “{name}”")
    SET_PROMISE = Text("Promise of “{name}”")
    POINT = Text("Point at “{name}”")
    ACCEPT = Counted("Accept 1 photo for “{name}”", "Accept {n:,} photos for “{name}”")
    CONFIRM = Counted("Confirm 1 photo for “{name}”", "Confirm {n:,} photos for “{name}”")
    CONFIRM_OCCASION = Text("Confirm an occasion for “{name}”")
    SKIP = Counted("Skip 1 photo for “{name}”", "Skip {n:,} photos for “{name}”")
    CLEAR = Counted("Clear the label of 1 photo for “{name}”", "Clear the label of {n:,} photos for “{name}”")
    ROLL_BACK = Text("Roll “{name}” back to round {number}")
    LABEL_YES = Counted("Label 1 photo yes for “{name}”", "Label {n:,} photos yes for “{name}”")
    LABEL_NO = Counted("Label 1 photo no for “{name}”", "Label {n:,} photos no for “{name}”")
    LABEL = Counted("Label 1 photo for “{name}”", "Label {n:,} photos for “{name}”")
    EDIT_KEYWORDS = Counted("Edit the keywords of 1 photo", "Edit the keywords of {n:,} photos")
    ADD_KEYWORD = Counted("Add “{name}” to 1 photo", "Add “{name}” to {n:,} photos")
    REMOVE_KEYWORD = Counted("Remove “{name}” from 1 photo", "Remove “{name}” from {n:,} photos")
    NAME_FACES = Counted("Name 1 face", "Name {n:,} faces")
    PROPOSE_EXAMPLES = Text("Propose examples of “{name}”")
    NEXT_ROUND = Text("Next round of “{name}”")
    HANDS_FREE_ROUND = Text("Hands-free round of “{name}”")
    MOVE = Text("Move “{name}”")
    MERGE = Text("Merge “{name}”")

    # Measuring
    DRAW_CHECKS = Text("Draw check photos for “{name}”")
    IMPORT_TRUTH = Text("Import true labels for “{name}”")

    # Writing and exporting
    HEAR_MANAGER = Text("Answers from the photo manager")
