"""What an alert has no room for: notes, verdicts, and the reasons for each occurrence."""

from modbot.desk.cases.suspects import Dossier, Entry
from modbot.platforms.discord.markup import fit, inert, moment, outcome, subject
from modbot.platforms.discord.rendering import Message, account_line, heading, occurrence_line

# Together under the 6,000 that a message's embeds may hold.
_HISTORY = 2300
_RULES = 300
_OCCURRENCES = 2000
_ACCOUNTS = 1250
# Where there are any, they take their room from the others.
_QUOTES = 2000
_VERBS = {
    "label": "decided",
    "undo": "took back",
    "remove": "took out",
    "note": "noted",
    "watch": "began watching",
    "unwatch": "stopped watching",
    "tune": "tuned",
    "untune": "took back tuning",
    "pause": "paused",
    "resume": "resumed",
    "forget": "forgot",
    "report": "reported",
    "bar": "barred it",
    "unbar": "lifted its bar",
    "contain": "contained",
    "remove posts": "ordered the deletion of",
    "time out": "ordered a time-out of",
    "lift time-out": "let go",
    # Their detail is a sentence.
    **dict.fromkeys(("snooze", "protect", "list", "outcome"), ""),
}


def details(dossier: Dossier) -> Message:
    report = dossier.report
    occurrences = [
        "\n".join([occurrence_line(found), *(f"- {inert(why)}" for why in found.reasons[:2])])
        for found in report.occurrences
    ]
    accounts = [account_line(account) for account in report.accounts if len(report.accounts) > 1]
    history = [entry_line(entry) for entry in dossier.history]
    share = _QUOTES // (len(dossier.quotes) or 1) - 40
    quotes = [f"> {place}: {inert(words, share)}" for place, words in dossier.quotes]
    halved = 2 if quotes else 1
    sections = {
        "What was said": fit(quotes, _QUOTES),
        "Notes and verdicts": fit(history, _HISTORY - 400 * bool(quotes)) or "None yet.",
        "Occurrences": fit(occurrences, _OCCURRENCES // halved, total=report.occurrence_count),
        "Accounts": fit(accounts, _ACCOUNTS // halved),
        "Rules that fired": inert(", ".join(report.rules), _RULES),
        "Latest match": report.scoreboard.scores if report.scoreboard else "",
    }
    embeds = [{"title": title, "description": text} for title, text in sections.items() if text]
    return Message(heading(report), embeds)


def entry_line(entry: Entry, named: bool = False) -> str:
    parts = [
        moment(entry.at),
        subject(entry.subject) if named and entry.subject else "",
        f"**{inert(entry.actor, 80)}** ({inert(entry.via, 20)})",
        _VERBS.get(entry.action, entry.action),
        outcome(entry.detail, 300),
        "(undone)" if entry.undone else "",
        f"“{inert(entry.note, 1500)}”" if entry.note else "",
    ]
    return " ".join(filter(None, parts))
