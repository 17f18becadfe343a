"""What the lower layers have to tell a user, as a kind and its values. Each becomes words only when it is shown."""

from salic_desktop.facts.causes import Cause
from salic_desktop.facts.doing import Doing
from salic_desktop.facts.fact import Fact, Plain, together
from salic_desktop.facts.notes import Note
from salic_desktop.facts.problems import Problem
from salic_desktop.facts.undoable import Undoable

__all__ = ["Cause", "Doing", "Fact", "Note", "Plain", "Problem", "Undoable", "together"]
