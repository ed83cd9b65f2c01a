"""What can be done to a case, on whichever screen it is shown."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from modbot.desk import labels, watching
from modbot.desk.forgetting import forget
from modbot.desk.labels import Verdict
from modbot.desk.report import Report
from modbot.desk.suspects import target_of
from modbot.errors import ModbotError
from modbot.targets import Target
from modbot.units import DAY, HOUR

from ..dialogs.confirm import Confirm
from ..dialogs.menu import Menu
from ..dialogs.prompt import Prompt
from ..keys import key
from ..widgets.evidence_pane import EvidencePane
from .base import DeskScreen

_SNOOZES = {"For an hour": HOUR, "For a day": DAY, "For a week": 7 * DAY}
_SUITS = {
    "label('helpful')": lambda report: report.source != "dota",
    "undo_here": lambda report: report.verdict,
    "snooze": lambda report: report.case_id,
    "members": lambda report: report.subject.startswith("ring:") or report.ring,
    "watch": lambda report: _is_account(report),
    "forget": lambda report: _is_account(report),
}
_ON_ANY_SUBJECT = ("label", "note", "open", "copy")


def _is_account(report: Report) -> bool:
    return not report.subject.startswith(("ring:", "match:"))


class CaseScreen(DeskScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("c", "label('confirmed')", "Confirm", "Confirm: a bot, or abuse"),
        key("d", "label('dismissed')", "Dismiss", "Dismiss: human, or not abuse"),
        key("u", "undo", "Undo", "Take back your last verdict, or batch of them"),
        key("h", "label('helpful')", "Helpful bot", "A bot that is welcome: no more alerts"),
        key("n", "note", "Note", "Leave a note for the other moderators"),
        key("o", "open", "Open", "Open the profile or match in the browser"),
        key("y", "copy", "Copy", "Copy the id"),
        key("m", "members", "Ring", "Go to a ring's member, or a member's ring", show=False),
        key("w", "watch", "Watch", "Watch the account, or stop watching it", show=False),
        key("z", "snooze", "Snooze", "Hold back the case's alerts, or wake it", show=False),
        key("U", "undo_here", "Undo this", "Take back this case's verdict", show=False),
        key("F", "forget", "Forget", "Delete all that is stored about the account", show=False),
    ]

    @property
    def pane(self) -> EvidencePane:
        return self.query_one(EvidencePane)

    def action_label(self, verdict: Verdict) -> None:
        raise NotImplementedError

    async def label(self, targets: Sequence[Target], verdict: Verdict, overrule: bool) -> list[str]:
        """`overrule` only a verdict that the operator could see: else the first one stands."""
        return await self.desk.write(labels.label, self.actor, targets, verdict, overrule=overrule)

    async def forget(self, target: Target) -> str:
        return await forget(self.desk, self.actor, target)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        suits = _SUITS.get(f"{action}({parameters[0]!r})" if parameters else action)
        if suits is None and action not in _ON_ANY_SUBJECT:
            return True
        report = next((pane.report for pane in self.query(EvidencePane)), None)
        return report is not None and (suits is None or bool(suits(report)))

    def action_undo(self) -> None:
        self.act(partial(self.desk.write, labels.undo_last, self.actor))

    def action_undo_here(self) -> None:
        self.act(partial(self.desk.write, labels.undo, self.actor, self._target))

    def action_note(self) -> None:
        write = partial(self.desk.write, labels.add_note, self.actor, self._target)
        prompt = Prompt(f"Note on {self._target}", "Every moderator can read it.", _as_note)
        self.ask(prompt, lambda note: self.act(partial(write, note)))

    def action_open(self) -> None:
        urls = [self._target.url, *(url for _, url in self._report.links)]
        if url := next(filter(None, urls), None):
            self.open_url(url)
        else:
            self.tell(f"{self._target} has no page to open.")

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._report.subject)
        self.tell(f"Copied {self._report.subject}")

    def action_members(self) -> None:
        def go_to(subject: str) -> None:
            self.post_message(EvidencePane.Clicked({"subject": subject}))

        if self._report.ring:
            go_to(self._report.ring)
        else:
            members = {member.subject: member.subject for member in self._report.accounts}
            self.ask(Menu(f"Members of {self._target}", members), go_to)

    def action_watch(self) -> None:
        if self._report.watched:
            self.act(partial(self.desk.write, watching.unwatch, self.actor, self._target))
        else:
            requests = [watching.Request(self._target)]
            self.act(partial(self.desk.write, watching.watch, self.actor, requests))

    def action_snooze(self) -> None:
        write = partial(self.desk.write, labels.snooze, self.actor, self._target)
        if self._report.snoozed_until:
            self.act(partial(write, 0))
        else:
            menu = Menu(f"Snooze {self._target}", _SNOOZES)
            self.ask(menu, lambda seconds: self.act(partial(write, seconds)))

    def action_forget(self) -> None:
        work = partial(self.forget, self._target)
        effect = (
            "Its evidence, case and alerts are deleted, and it is never collected again. "
            "This cannot be undone."
        )
        question = Confirm(f"Forget {self._target}?", effect, verb="Forget", lasting=True)
        self.ask(question, lambda _: self.act(work))

    @property
    def _report(self) -> Report:
        # `check_action` lets no action run without one.
        assert self.pane.report
        return self.pane.report

    @property
    def _target(self) -> Target:
        return target_of(self._report.subject)


def _as_note(text: str) -> str:
    if not 0 < len(text) <= labels.MAX_NOTE:
        raise ModbotError(f"Write 1 to {labels.MAX_NOTE:,} characters; this has {len(text):,}.")
    return text
