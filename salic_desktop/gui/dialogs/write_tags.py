"""Seeing the tags that a write would add and remove, for one concept or all, and writing their sidecars."""

from collections import defaultdict
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from salic_desktop.errors import describe
from salic_desktop.facts import Fact
from salic_desktop.gui.basics import Table, button, column, label, leave_keys_with_photos, literal_title, row
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.dialogs.written import report_write
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import Card, named_card
from salic_desktop.gui.widgets.photo_grid import PhotoGrid
from salic_desktop.gui.widgets.pictures import PictureView
from salic_desktop.gui.widgets.write_options import Rule, SidecarOptions
from salic_desktop.learning.tagging import policy
from salic_desktop.messages import proposals, writing
from salic_desktop.messages.keywords import shown
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import Concept
from salic_desktop.store.history import Changes
from salic_desktop.task import Task
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.publish import planning, write_back
from salic_desktop.workflows.publish.planning import ADD, REMOVE
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.teach import concepts, proposing, refreshing
from salic_desktop.workflows.teach.proposing import Proposed

KEYS = tr("Only what changes, least sure first. N answers no, Y yes, Space enlarges, Ctrl+Z undoes.")
ALL_WRITTEN = tr("Every tag that was found is in the sidecars already.")
NONE_NEW = tr("No photo that has come since last time would get a tag.")
NONE_YET = tr("No photo would be tagged yet. Close this, and press Continue.")
ONLY_SIDECARS = tr("A removal is shown only where a sidecar has the keyword.")
DOUBT = "doubt"
EDITS = Concept(0, tr("Your own edits"))  # stands in the list beside the concepts
MARKS = {ADD: (tr("+ Add"), "yes"), REMOVE: (tr("− Remove"), "no"), DOUBT: (tr("? In doubt, stays"), "overridden")}


class WriteTagsDialog(Dialog):
    look_wanted = Signal()  # at the new photos that wait for one

    def __init__(self, parent: QWidget, session: Session, chosen: list[Concept], after: int | None = None) -> None:
        """With `after`, it is about the photos that have come since that one."""
        self._is_for_one = len(chosen) == 1 and after is None
        self._edited: dict[int, tuple[str, str]] = {}  # by photo: the keywords that it gains and loses
        title = (
            tr("Write “{name}” to sidecars", name=literal_title(chosen[0].name))
            if self._is_for_one
            else tr("Write tags to sidecars")
        )
        super().__init__(parent, title if after is None else tr("New since last time"))
        self._session, self._concepts, self._after, self._parent = session, chosen, after, parent
        self._choices: dict[Concept, Proposed] = {}
        self._listed: list[Concept] = []
        self._rules: dict[Concept, tuple[float | None, float | None]] = {}  # that were changed here
        self._plan: planning.Plan | None = None
        self._actions: dict[Concept, dict[int, str]] = {}  # what happens to each photo, in the order shown
        self._came_from = session.concept
        self._answers = 0  # given here, and so to be taken back from here
        self.summary, self.files = label(look="heading", wrap=True), label(look="muted", wrap=True)
        for words in self.summary, self.files:
            words.setFixedHeight(2 * words.fontMetrics().lineSpacing() + 2)
        self.rule, self.options = Rule(), SidecarOptions(session.library)
        self.list = Table(tr("Keywords"), [tr("Keyword"), tr("Changes")])
        self.list.setFixedWidth(230)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        leave_keys_with_photos(self.list)
        self.grid = PhotoGrid(session, tr("Photos whose tags would change"), self._card)
        self.picture, self._views = PictureView(session), QStackedWidget()
        self._views.addWidget(self.grid)
        self._views.addWidget(self.picture)
        self.write = button(tr("Write the sidecars"), self._write, "primary", tr("Ctrl+Enter"))
        self.look = button("", self._ask_for_look, hint=tr("Your answers on a few vouch for the others (C)"))
        self.look.hide()
        shown = column(
            row((self.summary, 1), self.rule),
            label(KEYS if self._is_for_one else sentences(KEYS, tr("Page Down goes to the next keyword.")), "muted"),
            (self._views, 1),
        )
        buttons = row((self.files, 1), self.look, button(tr("Cancel"), self.reject), self.write)
        self.setLayout(column((row(self.list, (shown, 1)), 1), self.options, buttons, margin=14))
        self.list.setVisible(not self._is_for_one)
        self.resize(parent.window().size() * 0.9)
        self.grid.setFocus()
        self._connect()
        self._preview(afresh=True)

    def _connect(self) -> None:
        keys = {
            "Y": lambda: self._answer(True),
            "N": lambda: self._answer(False),
            "Space": self._enlarge,
            "Ctrl+Z": self._undo,
            "Ctrl+Return": self.write.click,
            "C": self._ask_for_look,
        }
        keys |= {"PgDown": lambda: self._step(1), "PgUp": lambda: self._step(-1)}
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self, act)
        self.grid.answered.connect(lambda photo, value: self._record([photo], value))
        self.grid.doubleClicked.connect(self._enlarge)
        self.list.itemSelectionChanged.connect(lambda: self._show_concept(afresh=True))
        self.rule.changed.connect(self._change_rule)
        self.options.changed.connect(lambda: self._preview(afresh=False))
        self._session.changed.connect(self._follow)

    @property
    def _concept(self) -> Concept:
        return self._listed[max(self.list.currentRow(), 0)] if self._listed else next(iter(self._concepts), EDITS)

    def _step(self, by: int) -> None:
        if 0 <= (place := self.list.currentRow() + by) < len(self._listed):
            self.list.selectRow(place)

    def _card(self, photo: int) -> Card:
        if self._concept == EDITS:
            return Card(caption=self._session.file_name(photo), lines=self._edited.get(photo, ()))
        card, action = named_card(self._session, photo), self._actions.get(self._concept, {}).get(photo)
        answer = self._session.value_of(photo) if card.badge and not card.tentative else None
        if action is None or (action == ADD and answer is False):
            return (
                replace(card, dimmed=True) if card.badge else Card(tr("No change"), "muted", True, caption=card.caption)
            )
        badge, tone = MARKS[action]
        return Card(
            tr("+ Add · you said yes") if action == ADD and answer else badge,
            tone,
            tentative=answer is None,
            caption=card.caption,
        )

    def _answer(self, value: bool) -> None:
        self._record(self.grid.selected(), value)
        if (place := self.grid.currentIndex().row() + 1) < len(self.grid.photos):
            self.grid.go_to(place)
        self.picture.show_photo(self.grid.current)

    def _record(self, photos: list[int], value: bool) -> None:
        session = self._session
        is_news = any(session.value_of(photo) != value or not session.is_answered(photo) for photo in photos)
        if self._concept != EDITS and is_news:
            session.answer(dict.fromkeys(photos, value), Purpose.CONFIRM)
            self._answers += 1

    def _undo(self) -> None:
        if self._answers:
            self._answers -= 1
            self._session.travel(False, self._go_to_undone)

    def _go_to_undone(self, photos: tuple[int, ...]) -> None:
        ids = [concept.id for concept in self._listed]
        if self._session.concept and self._session.concept.id in ids:
            self.list.selectRow(ids.index(self._session.concept.id))
        if photos and photos[0] in self.grid.photos:
            self.grid.go_to(self.grid.photos.index(photos[0]))
        self.picture.show_photo(self.grid.current)

    def _enlarge(self) -> None:
        self.picture.show_photo(self.grid.current)
        self._views.setCurrentIndex(self.grid.current is not None and not self._views.currentIndex())
        (self.picture if self._views.currentIndex() else self.grid).setFocus()

    def _follow(self, changes: Changes) -> None:
        if changes.photos or changes.files:
            self._preview(afresh=False)

    def _change_rule(self) -> None:
        self._rules[self._concept] = self.rule.chosen
        self._preview(afresh=True)

    def _is_new(self, photo: int) -> bool:
        return photo > (self._after or 0)

    def _preview(self, afresh: bool) -> None:
        library, chosen, rules, options = self._session.library, self._concepts, dict(self._rules), self.options.chosen
        after = self._after or 0
        self.files.setText(tr("Reading the sidecars…"))
        self.write.setEnabled(False)

        def choose(task: Task) -> tuple[dict[Concept, Proposed], dict[Concept, list[int]]]:
            refreshing.refresh(library, chosen, task)
            choices = {
                one: proposing.for_writing(library, [one], task, *rules.get(one, (None, None)))[one] for one in chosen
            }
            return choices, {one: proposing.pending(library, one, choice.photos) for one, choice in choices.items()}

        def show(found: tuple[dict[Concept, Proposed], dict[Concept, list[int]]]) -> None:
            self._choices = choices = found[0]
            if afresh:  # the library's own count serves until the sidecars have been read
                self._show_actions({one: dict.fromkeys(photos, ADD) for one, photos in found[1].items()}, afresh)
            self._session.aside.start(
                lambda task: planning.plan(library, choices, task, options, after), self._show_plan, self._fail
            )

        self._session.aside.start(choose, show, self._fail)

    def _show_actions(self, actions: dict[Concept, dict[int, str]], afresh: bool) -> None:
        choices = self._choices
        self._actions = {
            one: {photo: what for photo, what in its.items() if self._is_new(photo)} for one, its in actions.items()
        }
        counts = defaultdict(int, {concept: len(its) for concept, its in self._actions.items()})
        ranked = sorted((concept for concept in counts if counts[concept]), key=lambda concept: -counts[concept])
        self._listed = list(dict.fromkeys([*self._listed, *ranked]))  # each keeps its place
        self.list.setVisible(not self._is_for_one or len(self._listed) > 1)
        self.list.blockSignals(True)
        self.list.set_rows([(concept.name[:18], self._count_of(concept)) for concept in self._listed])
        self.list.selectRow(max(self.list.currentRow(), 0))
        self.list.blockSignals(False)
        waiting = [sum(map(self._is_new, choice.to_check)) for choice in choices.values()]
        waiting = [count for count in waiting if count >= policy.FEWEST_WORTH_A_PAGE]
        self.look.setText(tr("Check {count:,} more (C)", count=sum(waiting)))
        self.look.setVisible(self._after is not None and bool(waiting))
        self._show_concept(afresh)

    def _count_of(self, concept: Concept) -> str:
        """Those that were found come apart, so that the number agrees with the sentence above them."""
        changes = self._actions.get(concept, {}).keys()
        found = len(changes & set(self._choices[concept].photos)) if concept in self._choices else 0
        if found and (others := len(changes) - found):
            return trn(others, "{found:,} + 1 other", "{found:,} + {n:,} others", found=found)
        return f"{len(changes):,}"

    def _show_concept(self, afresh: bool) -> None:
        """After an answer every photo keeps its place: one that drops out is dimmed, and a new one goes last."""
        concept, session = self._concept, self._session
        self.rule.setVisible(concept != EDITS)
        self.grid.is_read_only = concept == EDITS
        self.grid.set_look(lines=3 if concept == EDITS else 1)
        if concept == EDITS:
            self._show_edits()
            return
        choice, (threshold, promise) = (
            self._choices[concept],
            self._rules.get(concept, (concept.threshold, concept.promise)),
        )
        photos = list(self._actions[concept])
        if session.concept is None or session.concept.id != concept.id:
            session.select(concept.id)
        if afresh and not self.rule.threshold.isSliderDown():
            self.rule.show_concept(concept._replace(threshold=threshold, promise=promise))
        text = (
            proposals.about(choice)
            if self._after is None
            else trn(
                len(photos),
                "1 new photo would get “{name}”.",
                "{n:,} new photos would get “{name}”.",
                name=concept.name,
            )
        )
        self.summary.setText(
            sentences(text, session.library.how_much_is_read())
            if photos or self._is_for_one
            else tr("No tag needs a change.")
        )
        is_all_written = any(choice.photos for choice in self._choices.values())
        self.grid.empty_text = NONE_NEW if self._after is not None else ALL_WRITTEN if is_all_written else NONE_YET
        kept = [] if afresh else self.grid.photos
        self.grid.set_photos(list(dict.fromkeys(kept + photos)), keep_place=not afresh)
        if self.grid.photos and self.grid.current is None:
            self.grid.go_to(0)
        self.picture.show_photo(self.grid.current)

    def _show_edits(self) -> None:
        count = len(self._edited)
        edited = trn(
            count, "Your edits change the sidecar of 1 photo.", "Your edits change the sidecars of {n:,} photos."
        )
        self.summary.setText(sentences(edited, ONLY_SIDECARS) if count else tr("No tag needs a change."))
        self.grid.empty_text = NONE_YET
        self.grid.set_photos(list(self._edited))
        if self.grid.photos and self.grid.current is None:
            self.grid.go_to(0)

    def _fail(self, error: Exception) -> None:
        self.files.setText(describe(error))

    def _show_plan(self, plan: planning.Plan) -> None:
        self._plan, blocked = plan, len(plan.problems) + plan.missing
        cannot = blocked and trn(blocked, "1 cannot be written.", "{n:,} cannot be written.")
        keyword = self._is_for_one and tr("The keyword is “{keyword}”.", keyword=plan.keywords[self._concepts[0]])
        self.files.setText(
            sentences(writing.about(plan), cannot, keyword, plan.changes and tr("The Export menu can undo it."))
        )
        self.options.show_plan(plan)
        self.write.setEnabled(bool(plan.changes or plan.from_manager))
        self._edited = {change.file.photo or 0: _edit_lines(change) for change in plan.changes if change.edited}
        self._show_actions(_actions_of(plan) | {EDITS: dict.fromkeys(self._edited, ADD)}, afresh=False)

    def _ask_for_look(self) -> None:
        if self.look.isVisible():
            self.reject()
            self.look_wanted.emit()

    def _write(self) -> None:
        session, library, plan, parent = self._session, self._session.library, self._plan, self._parent
        assert plan is not None
        rules = self._rules

        def write(task: Task) -> tuple[int, list[Fact]]:
            for concept, (threshold, promise) in rules.items():
                if threshold:
                    concepts.set_threshold(library, concept, threshold)
                elif promise:
                    concepts.set_promise(library, concept, promise)
            managers.remember(library, plan.options.manager.id, plan.options.is_marked)
            return write_back.write(library, plan, task)

        self.accept()
        session.run(write, lambda outcome: report_write(parent, session, plan, *outcome))

    def done(self, result: int) -> None:
        self._session.aside.drop()
        self._session.changed.disconnect(self._follow)
        if self._came_from and self._came_from != self._session.concept:
            self._session.select(self._came_from.id)
        super().done(result)


def _edit_lines(change: planning.Change) -> tuple[str, str]:
    """By their last words, except that a move needs its paths."""
    gained, lost = ([one.keyword for one in change.edited if one.added == added] for added in (True, False))
    moved = set(map(leaf_of, gained)).intersection(map(leaf_of, lost))
    names = {keyword: shown(keyword) if leaf_of(keyword) in moved else leaf_of(keyword) for keyword in gained + lost}
    return " ".join(f"+ {names[one]}" for one in gained), " ".join(f"− {names[one]}" for one in lost)


def _actions_of(plan: planning.Plan) -> dict[Concept, dict[int, str]]:
    """Removals first, then additions with the least sure first, and then the tags in doubt."""
    changed: dict[tuple[int, bool], dict[int, str]] = defaultdict(dict)
    for change in plan.changes:
        for number, action in change.by_concept.items():
            changed[number, action != REMOVE][change.file.photo or 0] = REMOVE if action == REMOVE else ADD
    actions = {}
    for concept, photos in plan.tagged.items():
        removals, additions = changed[concept.id, False], changed[concept.id, True]
        doubted = (file.photo or 0 for file in plan.doubted.get(concept.id, ()))
        in_order = {photo: ADD for photo in photos if photo in additions} | additions
        actions[concept] = (
            removals | in_order | {one: DOUBT for one in doubted if one not in removals and one not in additions}
        )
    return actions
