"""What is wrong with one file, line or download. Each follows a sentence or a label that names it."""

from salic_desktop.facts.fact import Kind, Text


class Cause(Kind):
    # In general
    IN_THE_SYSTEMS_WORDS = Text("{text}.")

    # Models
    OFFLINE = Text("HF_HUB_OFFLINE is set.")
    REFUSED = Text("The server answered {code} {phrase}.")
    PROXY_FAILED = Text("The connection through this machine's proxy failed: {cause}")
    CONNECTION_FAILED = Text("The connection to the internet failed: {cause}")

    # Files
    OPEN_QUOTE = Text("A quotation mark is not closed.")
    TOO_MANY_CELLS = Text("It has more cells than the header; put quotes round text that holds “{delimiter}”.")
    OTHER_SEPARATOR = Text("Its cells are not separated by “{delimiter}”, as the header's are.")
    UNREADABLE = Text("It cannot be read: {reason}.")
    DAMAGED = Text("It is truncated or damaged: {cause}")
    TRUNCATED = Text("It is truncated.")
    METADATA_DAMAGED = Text("Its metadata is damaged or too large, and was not read.")
    EMPTY = Text("It is empty.")
    TOO_MANY_PIXELS = Text("It is over the limit of {most} megapixels.")
    UNKNOWN_FORMAT = Text("It is damaged, or in a format that this app cannot read.")
    IPTC_GUESSED = Text("Its IPTC keywords name no encoding, and were read as {encoding}.")
    EMBEDDED_UNREAD = Text("Its embedded {block} was not read. {cause}")
    IN_CLOUD = Text("It is only in the cloud.")
    TOO_LARGE = Text("It is over the limit of {most} MB.")
    SIDECAR_UNREAD = Text("Its sidecar {name} was not read. {cause}")
    SIDECAR_GUESSED = Text("Its text sidecar is not UTF-8, and was read as {encoding}.")
    NOT_TEXT = Text("It is not text in UTF-8, UTF-16 or Windows-1252, 1251 or 1257.")
    NOT_XML = Text("It is not valid XML ({reason}).")
    HAS_DOCTYPE = Text("It declares a document type or entities, which XMP does not allow.")
    NO_XMP = Text("It holds no XMP.")
    IN_APPLE_LIBRARY = Text(
        "It is an Apple Photos library, which no other app may write in. In Photos, choose File → Export → Export "
        "Unmodified Originals, with “Export IPTC as XMP”, and import that folder."
    )
    FOLDER_UNREADABLE = Text("The folder cannot be read: {reason}.")
    NAME_CLASH = Text("Another has the same name in another encoding.")

    # The library file
    REPLACED = Text("Another picture was saved over it.")

    # Writing and exporting
    REMOVED_SINCE_YES = Text("You said yes to “{name}”, and then removed the keyword. Say yes again to write it.")
    HAS_FINER_KEYWORD = Text("You said no to “{name}”, but it has “{keyword}”.")
    REFILED = Text("You said no to “{name}”, but you have moved that keyword to another branch.")
    KEYWORD_EMBEDDED = Text("You said no to “{name}”, but it is inside the photo.")
    KEYWORD_IN_CSV = Text("You said no to “{name}”, but it is in the tags file.")
    KEYWORD_IN_CATALOGUE = Text("You said no to “{name}”, but it is in the photo manager's catalogue.")
    TAGGED_SINCE_PREVIEW = Text("You have given it that keyword since the preview.")
    READ_ONLY = Text("It is read-only.")
    PHOTO_JUST_CHANGED = Text("Its photo has just changed.")
    JUST_CHANGED = Text("Another program has just changed it.")
    PHOTO_AWAY = Text("Its photo is not where it was. Plug its drive in, or rescan, and undo again.")
