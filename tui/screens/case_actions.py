"""What can be done to a case, on whichever screen it is shown."""

from collections.abc import Awaitable, Callable, Sequence

from modbot.desk.cases import suspects
from modbot.desk.moderation import labels, watching
from modbot.desk.moderation.forgetting import CONSEQUENCE, forget
from modbot.desk.moderation.labels import Verdict
from modbot.desk.reports.report import Report
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms import naming, registry
from modbot.targets import Target, target_of
from modbot.units import DAY, HOUR

from ..dialogs.confirm import Confirm
from ..dialogs.menu import Menu
from ..dialogs.prompt import Prompt
from ..keys import key
from ..session import Session
from ..widgets.evidence_pane import EvidencePane
from .base import DeskScreen

_SNOOZES = {"For an hour": HOUR, "For a day": DAY, "For a week": 7 * DAY}
_ON_ANY_SUBJECT = ("label", "note", "open", "copy")


def _suited(report: Report | None) -> dict[str, bool]:
    """For each action that needs a subject, whether this one allows it."""
    target = target_of(report.subject) if report else Target("", "")
    return dict.fromkeys(_ON_ANY_SUBJECT, report is not None) | {
        "helpful": bool(report and registry.platform(report.source).dismissal_sticks),
        "undo_here": bool(report and report.verdict),
        "snooze": bool(report and report.case_id),
        "members": bool(report and (report.ring or (target.prefix == "ring" and report.accounts))),
        "watch": target.is_account,
        "forget": target.is_account,
    }


def _on_subject(
    action: Callable[["CaseScreen", Report, Target], Awaitable[None]],
) -> Callable[["CaseScreen"], Awaitable[None]]:
    """Runs it on the subject under the cursor, though fast keys may be ahead of the pane."""

    async def run(screen: "CaseScreen") -> None:
        await screen.catch_up()
        if report := screen.pane.report:
            await action(screen, report, target_of(report.subject))

    return run


class CaseScreen(DeskScreen):
    BINDINGS = [
        key("c", "label('confirmed')", "Confirm", "Confirm: a bot, or abuse"),
        key("d", "label('dismissed')", "Dismiss", "Dismiss: human, or not abuse"),
        key("u", "undo", "Undo", "Take back your last verdict, or batch of them"),
        key("h", "helpful", "Helpful bot", "A bot that is welcome: no more alerts"),
        key("n", "note", "Note", "Leave a note for the other moderators", priority=True),
        key("o", "open", "Open", "Open the profile or match in the browser"),
        key("y", "copy", "Copy", "Copy the id"),
        key("m", "members", "Ring", "Go to a ring's member, or a member's ring", show=False),
        key("w", "watch", "Watch", "Watch the account, or stop watching it", show=False),
        key("z", "snooze", "Snooze", "Hold back the case's alerts, or wake it", show=False),
        key("U", "undo_here", "Undo this", "Take back this case's verdict", show=False),
        key("F", "forget", "Forget", "Delete all that is stored about the account", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pane = EvidencePane()

    async def show(self, target: Target, checked: Report | None = None) -> bool:
        """False if nothing is stored about it, as after it is forgotten."""
        try:
            dossier = await self.desk.read(suspects.dossier, target, checked)
        except NotFoundError as error:
            self.pane.show_hint(str(target), str(error))
            return False
        self.pane.show_dossier(dossier, self.desk.clock())
        return True

    async def action_label(self, verdict: Verdict) -> None:
        await self.catch_up()
        if report := self.pane.report:
            self.act(lambda: self.label([target_of(report.subject)], verdict, bool(report.verdict)))

    async def label(self, targets: Sequence[Target], verdict: Verdict, overrule: bool) -> list[str]:
        """`overrule` only a verdict that the operator could see: else the first one stands."""
        return await self.desk.write(labels.label, self.actor, targets, verdict, overrule=overrule)

    async def forget(self, target: Target) -> str:
        return await forget(self.desk, self.actor, target)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return _suited(self.pane.report).get(action, True)

    async def action_helpful(self) -> None:
        await self.action_label("helpful")

    def action_undo(self) -> None:
        self.act(lambda: self.desk.write(labels.undo_last, self.actor))

    @_on_subject
    async def action_undo_here(self, report: Report, target: Target) -> None:
        self.act(lambda: self.desk.write(labels.undo, self.actor, target))

    @_on_subject
    async def action_note(self, report: Report, target: Target) -> None:
        def save(note: str) -> None:
            self.act(lambda: self.desk.write(labels.add_note, self.actor, target, note))

        await self.ask(Prompt(f"Note on {target}", "Every moderator can read it.", _as_note), save)

    @_on_subject
    async def action_open(self, report: Report, target: Target) -> None:
        if url := naming.page_of(target) or next((url for _, url in report.links), None):
            self.open_url(url)
        else:
            self.tell(f"{target} has no page to open.")

    @_on_subject
    async def action_copy(self, report: Report, target: Target) -> None:
        self.app.copy_to_clipboard(report.subject)
        self.tell(f"Copied {target}")

    @_on_subject
    async def action_members(self, report: Report, target: Target) -> None:
        if report.ring:
            self.open_subject(report.ring)
        else:
            members = {member.subject: member.subject for member in report.accounts}
            await self.ask(Menu(f"Members of {target}", members), self.open_subject)

    @_on_subject
    async def action_watch(self, report: Report, target: Target) -> None:
        if report.watched:
            self.act(lambda: self.desk.write(watching.unwatch, self.actor, target))
        else:
            requests = [watching.Request(target)]
            self.act(lambda: self.desk.write(watching.watch, self.actor, requests))

    @_on_subject
    async def action_snooze(self, report: Report, target: Target) -> None:
        def snooze(seconds: float) -> None:
            self.act(lambda: self.desk.write(labels.snooze, self.actor, target, seconds))

        if report.snoozed_until:
            snooze(0)
        else:
            await self.ask(Menu(f"Snooze {target}", _SNOOZES), snooze)

    @_on_subject
    async def action_forget(self, report: Report, target: Target) -> None:
        question = Confirm(f"Forget {target}?", CONSEQUENCE, verb="Forget", lasting=True)
        await self.ask(question, lambda _: self.act(lambda: self.forget(target)))


def _as_note(text: str) -> str:
    if not 0 < len(text) <= labels.MAX_NOTE:
        raise ModbotError(f"Write 1 to {labels.MAX_NOTE:,} characters; this has {len(text):,}.")
    return text
