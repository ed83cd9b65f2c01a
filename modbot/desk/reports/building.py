"""Building reports from what is stored."""

import json

from modbot.desk.cases.accusations import likelihood, match_id_of, match_ref
from modbot.desk.cases.lineups import accused_seats
from modbot.desk.cases.rings import is_accused
from modbot.desk.core import Transaction
from modbot.desk.league.card import add_player
from modbot.desk.moderation import steps
from modbot.desk.reports.matches import link_to, match_report, scoreboard
from modbot.desk.reports.report import Accused, Basis, Link, Note, Occurrence, Report, verdict_words
from modbot.detectors.accounts.result import AccountResult
from modbot.errors import NotFoundError
from modbot.platforms import naming, registry
from modbot.store import accounts, cases, evidence, history, matches, subjects, watches
from modbot.store.accounts import Judgement
from modbot.store.cases import Case
from modbot.store.evidence import Evidence
from modbot.store.scams import cited
from modbot.store.subjects import Subject
from modbot.targets import Target
from modbot.units import ago, count

OCCURRENCES_SHOWN = 10
_NOTES_SHOWN = 3
_POSTS_SHOWN = 5


def find_case(tx: Transaction, case_id: int) -> tuple[Case, Subject]:
    case = cases.get(tx.db, case_id)
    if case is None:
        raise NotFoundError("That case no longer exists: it was forgotten or pruned.")
    return case, subjects.get(tx.db, case.subject_id)


def case_report(tx: Transaction, case_id: int) -> Report:
    _, subject = find_case(tx, case_id)
    return subject_report(tx, subject)


def stored_report(tx: Transaction, target: Target) -> Report:
    """What is known, without asking any service."""
    if subject := subjects.find(tx.db, target):
        return subject_report(tx, subject)
    if target.prefix == "match" and (report := _stored_match(tx, int(target.name))):
        return report
    raise NotFoundError(f"Nothing is stored about {target}. A check looks it up.")


def forgotten_report(target: Target) -> Report:
    return Report(str(target), target.prefix, "unknown", "Forgotten, so not judged")


def unrefreshed_report(tx: Transaction, target: Target, why: str) -> Report:
    """For a check that could not ask the service: says how old the judgement is."""
    subject = subjects.find(tx.db, target)
    if subject is None:
        raise NotFoundError(f"Nothing is stored about {target}. {why}")
    report, judgement = subject_report(tx, subject), accounts.get(tx.db, subject.id)
    judged = f"Judged {ago(judgement.scored_at, tx.now)}" if judgement else "Never judged"
    report.reasons.append(f"{judged}, and not refreshed. {why}")
    return report


def subject_report(tx: Transaction, subject: Subject, with_card: bool = True) -> Report:
    case = cases.of_subject(tx.db, subject.id)
    accused = accused_by(tx, subject, case)
    report = _without_case(tx, subject)
    report.accounts = _accounts(tx, accused)
    notes = history.of_action(tx.db, "note", subject.id, _NOTES_SHOWN)
    report.notes = [Note(entry.at, entry.actor, entry.note) for entry in notes]
    report.watched = any(account.watched for account in report.accounts)
    _add_occurrences(tx, report, [subject] if subject.prefix == "match" else accused or [subject])
    if subject.prefix == "match":
        _show_lineup(tx, report, subject)
    if subject.ring_id:
        _add_ring(tx, report, subject, subjects.get(tx.db, subject.ring_id))
    if case:
        if case.kind != "unflagged":
            basis = Basis.STANDING_CASE if case.stands else Basis.CLOSED_CASE
            report.offer(basis, case.kind, case.summary)
            report.occurrence_count = case.occurrences
        add_case(tx, report, case)
        report.acts = steps.acts(tx, case, subject, accused)
        if case.kind in ("campaign", "raid"):
            _show_campaign(tx, report, accused)
        if case.dismissals:
            times = count(case.dismissals, "time")
            report.reasons.append(f"Dismissed {times} before this evidence.")
    if with_card:
        add_player(tx, report, subject.target)
    return report


def _show_lineup(tx: Transaction, report: Report, game: Subject) -> None:
    """Read from the players' own evidence, so that forgetting one takes them off it."""
    names = {each.subject: each.member_name for each in report.accounts}
    for item in reversed(accused_seats(tx, game.key)):
        who, found = str(subjects.get(tx.db, item.subject_id).target), _occurrence(tx, item)
        who += f" ({names[who]})" if names.get(who) else "" if found.counts else " (cleared)"
        report.reasons.insert(0, f"{who}: {' '.join(found.reasons)}")
        report.rules += [name for name in found.rules if name not in report.rules]


def _show_campaign(tx: Transaction, report: Report, accused: list[Subject]) -> None:
    """Its members share one event, which alone would link to a single post."""
    report.reasons = [each for each in report.reasons if each != f"{report.summary}."]
    if len(accused) > 1:
        posts = cited.latest_links(tx.db, [member.id for member in accused], _POSTS_SHOWN)
        word = registry.platform(report.source).post_word.capitalize()
        report.links = [Link(f"{word} by {author}", url) for author, url in posts]


def _accounts(tx: Transaction, accused: list[Subject]) -> list[Accused]:
    """Named as they are watched. A chat's accounts go by number, and are themselves the members."""
    ids, shown = [member.id for member in accused], []
    watched, authors = watches.of_subjects(tx.db, ids), cited.author_names(tx.db, ids)
    for each in accused:
        account = Accused(str(each.target), naming.page_of(each.target), each.id in watched)
        if watch := watched.get(each.id):
            account.member_name, account.member_id = watch.member_name, watch.member_id
        account.member_name = account.member_name or authors.get(each.id)
        account.member_id = registry.platform(each.source).member_id(each.key) or account.member_id
        shown.append(account)
    return shown


def _add_ring(tx: Transaction, report: Report, member: Subject, ring: Subject) -> None:
    case = cases.of_subject(tx.db, ring.id)
    if case is None or case.status == "expired":
        return
    report.ring = str(ring.target)
    if case.verdict:
        words = verdict_words(case.source, case.verdict)
        report.reasons.insert(0, f"The verdict on its ring: {words}, by {case.decided_by}.")
        if case.status == "dismissed":
            report.offer(Basis.PAST, "unflagged", "Cleared with its ring")
    if case.status == "confirmed" or (case.status == "open" and is_accused(tx, member)):
        report.accused_in_ring = True
        kind = "confirmed" if case.kind == "unflagged" else case.kind
        report.offer(Basis.RING, kind, f"In a ring's {case.status} case: {case.summary}")


def add_case(tx: Transaction, report: Report, case: Case) -> None:
    report.case_id, report.status, report.verdict = case.id, case.status, case.verdict
    if case.kind == "unflagged" and case.status == "expired":
        # It only ever held a verdict, which was taken back.
        report.status = None
    report.decided_by, report.decided_at = case.decided_by, case.decided_at
    report.snoozed_until = case.snoozed_until if case.snoozed_until > tx.now else None
    entry = history.standing(tx.db, "label", case.subject_id) if case.verdict else None
    report.verdict_reason = entry.note if entry else ""
    if case.verdict == "confirmed":
        report.offer(Basis.VERDICT, "confirmed", case.summary)


def accused_by(tx: Transaction, subject: Subject, case: Case | None) -> list[Subject]:
    """The accounts that a case is about. An open ring leaves out members who no longer stand."""
    if subject.prefix == "match":
        seats = accused_seats(tx, subject.key)
        return subjects.with_ids(tx.db, [it.subject_id for it in seats if not it.cleared_by])
    if subject.prefix != "ring":
        return [subject] if subject.target.is_account else []
    members = subjects.members(tx.db, subject.id)
    if case and case.status == "open":
        return [member for member in members if is_accused(tx, member)]
    return members


def _without_case(tx: Transaction, subject: Subject) -> Report:
    if subject.prefix == "match" and (stored := _stored_match(tx, int(subject.key))):
        return stored
    if judgement := accounts.get(tx.db, subject.id):
        return account_report(tx, subject.target, judgement, judgement.links)
    target = subject.target
    return Report(str(target), subject.source, "unflagged", "No case", links=link_to(target))


def account_report(
    tx: Transaction, target: Target, judged: Judgement | AccountResult, posts: list[tuple[str, str]]
) -> Report:
    """What an account model made of it, whether or not that is stored."""
    report = Report(str(target), target.prefix, "unknown", "Nothing to judge by")
    report.reasons, report.rules = list(judged.reasons), list(judged.rules)
    report.links, report.profile = link_to(target) + [Link(*it) for it in posts], judged.summary
    if judged.weight is not None:
        policy = tx.tuning.policy(target.prefix)
        chance = likelihood(policy.p_bot(judged.doubted or judged.weight))
        if judged.weight > policy.threshold:
            report.offer(Basis.MODEL, "declared" if judged.declared else "bot", chance)
        elif judged.doubted is None:
            report.offer(Basis.CLEAN, "unflagged", chance)
        else:
            report.offer(Basis.CLEAN, "unknown", "Could be either")
    return report


def _stored_match(tx: Transaction, match_id: int) -> Report | None:
    stored = matches.get(tx.db, match_id)
    if stored is None:
        return None
    return match_report(tx, stored.match, stored.result, _culprits(tx, match_id))


def _culprits(tx: Transaction, match_id: int) -> dict[int | None, str]:
    items = evidence.of_event(tx.db, match_ref(match_id))
    return {item.slot: str(subjects.get(tx.db, item.subject_id).target) for item in items}


def _add_occurrences(tx: Transaction, report: Report, accused: list[Subject]) -> None:
    ids = [subject.id for subject in accused]
    items = evidence.events(tx.db, ids, tx.tuning.limit(report.source), OCCURRENCES_SHOWN)
    report.occurrences = [_occurrence(tx, item) for item in items]
    report.occurrence_count = sum(occurrence.counts for occurrence in report.occurrences)
    if report.occurrences and report.occurrences[0].kind == "bot" and len(accused) == 1:
        # The post that brought it to notice comes straight after the account's own link.
        report.links[1:1] = report.occurrences[0].links
    fired = (name for found in report.occurrences if found.counts for name in found.rules)
    report.rules = list(dict.fromkeys([*fired, *report.rules]))
    latest = next((found for found in report.occurrences if found.reasons), None)
    if latest is None:
        return
    report.links += [link for link in latest.links if link not in report.links]
    if not latest.title.startswith("match:"):
        judged_bot = report.kind in ("bot", "declared")
        report.reasons = latest.reasons + (report.reasons if judged_bot else [])
    elif stored := matches.get(tx.db, match_id_of(latest.title)):
        names = _culprits(tx, stored.match.match_id)
        report.reasons = [*latest.reasons]
        if not latest.counts:
            report.reasons.insert(0, "This match no longer counts: it was cleared or has expired.")
        report.scoreboard = scoreboard(tx, stored.match, stored.result, names)
        report.reasons += [line for line in report.scoreboard.members if line not in report.reasons]
        flagged = count(report.occurrence_count, "flagged match", "flagged matches")
        report.offer(Basis.PAST, "unflagged", f"No case of its own; {flagged} in 30 days")


def _occurrence(tx: Transaction, item: Evidence) -> Occurrence:
    counts = item.at > tx.horizon and item.cleared_by is None
    if item.ref.startswith("match:"):
        stored = matches.get(tx.db, match_id_of(item.ref))
        reasons = list(stored.result.reasons) if stored else []
        links = link_to(Target("match", str(match_id_of(item.ref))))
        # An imported match may have been played long before it was seen.
        played = min(stored.match.start_time or item.at, item.at) if stored else item.at
        return Occurrence(max(played, 0), item.kind, item.ref, reasons, links, counts)
    detail = json.loads(item.detail or "{}")
    links = [Link(*link) for link in detail.get("links", ())]
    reasons, rules = detail.get("reasons", []), detail.get("rules", [])
    return Occurrence(item.at, item.kind, "", reasons, links, counts, rules)
