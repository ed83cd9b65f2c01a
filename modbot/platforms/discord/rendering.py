"""Reports and notices as Discord messages, laid out for a phone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from modbot.desk.cases.kinds import kind_words
from modbot.desk.reports.report import Accused, Occurrence, Report
from modbot.desk.reports.scoreboard import Scoreboard, caption, cells
from modbot.platforms.discord.markup import (
    CONTENT,
    DESCRIPTION,
    FIELD,
    TITLE,
    fit,
    inert,
    link,
    moment,
    outcome,
    size,
    subject,
)

Embed = dict[str, Any]

_RED, _AMBER, _GREEN, _GREY = 0xD83C3E, 0xF0A020, 0x3BA55D, 0x80848E
_STATUS_COLOURS = {"open": _AMBER, "confirmed": _RED, "dismissed": _GREEN}
_KIND_COLOURS = {"unflagged": _GREEN, "marathon": _GREEN, "unknown": _GREY, "inconclusive": _GREY}
# With a title and three full fields, these stay under the 6,000 that a message's embeds may hold.
_REASONS = 1100
_REMARKS = 450
_LINKS = 600
_EARLIER_SHOWN = 3
_MEMBERS_SHOWN = 3


class Message(NamedTuple):
    content: str
    embeds: Sequence[Embed] = ()


def alert(report: Report) -> Message:
    """The content is all that a phone's notification shows, so it says who and what."""
    share = max(200, (_REMARKS - 50) // (len(report.remarks) or 1))
    paragraphs = [
        "\n".join(_standing(report)),
        fit([f"- {inert(reason, 650)}" for reason in report.reasons], _REASONS),
        fit([f"> {outcome(remark, share)}" for remark in report.remarks], _REMARKS),
        inert(report.profile, 350),
        _links(report),
    ]
    embed = {
        "title": inert(report.summary, TITLE),
        "description": "\n\n".join(filter(None, paragraphs)),
        "color": _colour(report),
        "fields": [
            {"name": name, "value": value, "inline": False}
            for name, value in (_board(report.scoreboard), _accounts(report), _earlier(report))
            if value
        ],
    }
    return Message(heading(report), [embed])


def follow_up(report: Report, text: str) -> Message:
    """Complete without the alert, since a webhook cannot reply to one."""
    description = "\n".join(filter(None, [inert(text), _links(report)]))
    return Message(heading(report), [{"description": description, "color": _colour(report)}])


def notice(title: str, text: str) -> Message:
    head = f"**{inert(title, TITLE)}**"
    body = fit([inert(line, 600) for line in text.split("\n")], DESCRIPTION)
    if size(head) + size(body) < CONTENT:
        return Message(f"{head}\n{body}")
    return Message(head, [{"description": body, "color": _GREY}])


def timed_out(server: str, until: float, occurrences: Sequence[Occurrence]) -> str:
    """For the member. It names no moderator and holds no link, so that it resembles no scam."""
    reasons = [f"- {inert(why)}" for latest in occurrences[:1] for why in latest.reasons[:3]]
    return "\n".join(
        [
            f"You are timed out in **{inert(server, 150)}** because of what your account posted. "
            f"The time-out ends {moment(until)}.",
            *reasons,
            "If you did not post it, somebody has stolen your account. Scan your computer for "
            "malware, then change your Discord password, which signs the thief out. Turn on "
            "two-factor sign-in, and remove what you do not know under Settings, Authorized Apps.",
            "Then, or if this is a mistake, write to one of the server's moderators, who can lift "
            "the time-out. They will never ask for your password or a code.",
        ]
    )


def heading(report: Report) -> str:
    members = [name for account in report.accounts if (name := member(account))]
    named = fit(members[:_MEMBERS_SHOWN], 600, ", ", len(members))
    who = named or ("watched" if report.watched else "")
    return " · ".join(filter(None, [f"**{inert(report.headline)}**", subject(report.subject), who]))


def member(account: Accused) -> str:
    """The mention pings nobody; the name still shows once the member has left."""
    mention = f"<@{account.member_id}>" if account.member_id else ""
    return f"{inert(account.member_name or '', 100)} {mention}".strip()


def account_line(account: Accused) -> str:
    return f"{link(account.subject, account.url)} {member(account)}".strip()


def occurrence_line(occurrence: Occurrence) -> str:
    links = " ".join(link(*found) for found in occurrence.links[:2])
    kind = inert(kind_words(occurrence.kind), 40)
    spent = "" if occurrence.counts else " (no longer counts)"
    return f"{moment(occurrence.at)} {links or kind}{spent}"


def _colour(report: Report) -> int:
    if report.status:
        return _STATUS_COLOURS.get(report.status, _GREY)
    return _KIND_COLOURS.get(report.kind, _AMBER)


def _standing(report: Report) -> list[str]:
    lines = []
    if report.status and report.status != "open":
        when = f" {moment(report.decided_at)}" if report.verdict and report.decided_at else ""
        lines.append(f"**{inert(report.standing, 150).strip()}**{when}")
    if report.snoozed_until:
        lines.append(f"Snoozed; wakes {moment(report.snoozed_until)}")
    if report.ring:
        lines.append(f"Member of {subject(report.ring)}")
    return lines


def _links(report: Report) -> str:
    return fit([link(*found) for found in report.links], _LINKS, " · ")


def _accounts(report: Report) -> tuple[str, str]:
    others = [account for account in report.accounts if account.subject != report.subject]
    others.sort(key=lambda account: not account.watched)
    return "Accounts", fit([account_line(account) for account in others], FIELD)


def _earlier(report: Report) -> tuple[str, str]:
    earlier = report.occurrences[1:]
    lines = [occurrence_line(occurrence) for occurrence in earlier[:_EARLIER_SHOWN]]
    total = max(len(earlier), report.occurrence_count - 1) if earlier else 0
    return "Earlier", fit(lines, FIELD, total=total)


def _board(board: Scoreboard | None) -> tuple[str, str]:
    if board is None:
        return "", ""
    # About 28 characters wide: a phone wraps a code block at little more than 30.
    rows = [
        [
            (">" if blamed.role == "blamed" else " ") + seat.text.ljust(6),
            *(cell.text for cell in values),
        ]
        for seat, *values, blamed in cells(board, narrow=True)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [" ".join(map(str.rjust, row, widths)) for row in rows]
    culprits = [row for row in board.rows if row.culprit]
    anonymous = sum(row.subject is None for row in culprits)
    key = [
        "`>` suspect" + f" ({anonymous} anonymous)" * bool(anonymous) if culprits else "",
        "`*` odd value" if any(row.odd for row in board.rows) else "",
    ]
    name = f"Match {board.match_id} · {inert(caption(board), 80)}"
    return name, "\n".join(["```", *lines, "```", " · ".join(filter(None, key))]).strip()
