"""The evidence on one subject."""

from functools import partial

from textual.content import Content

from modbot.desk.cases.suspects import Dossier
from modbot.desk.reports.report import Report

from ..views.evidence import evidence
from ..views.lines import hint, ink
from .sheet import Sheet


class EvidencePane(Sheet):
    report: Report | None = None

    def show_dossier(self, dossier: Dossier, now: float) -> None:
        if self.report is None or self.report.subject != dossier.report.subject:
            self.scroll_to(y=0, animate=False, immediate=True)
            self.border_title = ink(dossier.report.subject)
        self.report = dossier.report
        self.show(partial(evidence, dossier, now))

    def show_hint(self, title: str, *paragraphs: Content | str) -> None:
        """In place of a subject."""
        self.report = self.border_title = None
        self.show(lambda width: hint(width, title, *paragraphs))
