"""A moderator's check of an X account."""

import asyncio
from weakref import WeakValueDictionary

from modbot.desk.core import Desk, Transaction
from modbot.desk.intake.accounts import check_account, post_links
from modbot.desk.intake.identity import identify
from modbot.desk.intake.judging import judge_accounts
from modbot.desk.reports.building import (
    account_report,
    forgotten_report,
    stored_report,
    unrefreshed_report,
)
from modbot.desk.reports.report import Report
from modbot.detectors.accounts.record import Account
from modbot.detectors.accounts.staging import lacks_timeline
from modbot.errors import AllowanceError
from modbot.platforms.x.buying import Purchase, judged_within, look_up
from modbot.platforms.x.client import NOT_SET_UP, XClient
from modbot.platforms.x.settings import XSettings
from modbot.store import accounts, evidence, subjects
from modbot.store.subjects import Subject
from modbot.targets import Target
from modbot.units import DAY


async def check_x_account(desk: Desk, target: Target) -> Report:
    if not desk.config.of(XSettings).token:
        return await desk.read(unrefreshed_report, target, NOT_SET_UP)
    # Moderators who ask about the same account at once share one purchase.
    async with desk.shared(_locks).setdefault(target.name.lower(), asyncio.Lock()):
        subject, has_judgement, is_fresh = await desk.read(_known, target)
        if is_fresh:
            return await desk.read(stored_report, target)
        try:
            return await _check(desk, target, subject, partial_will_do=not has_judgement)
        except AllowanceError as error:
            if not has_judgement:
                raise
            return await desk.read(unrefreshed_report, target, str(error))


def _locks(_: Desk) -> "WeakValueDictionary[str, asyncio.Lock]":
    return WeakValueDictionary()


def _known(tx: Transaction, target: Target) -> tuple[Subject | None, bool, bool]:
    subject = subjects.find(tx.db, target)
    if subject is None or (judgement := accounts.get(tx.db, subject.id)) is None:
        return subject, False, False
    # Polling saves money on a pleasant profile, but a person's check reads its posts.
    sighting = evidence.latest(tx.db, subject.id, "bot")
    polled = sighting and sighting.at >= judgement.scored_at
    unread = polled and lacks_timeline(accounts.features(tx.db, subject.id))
    return subject, True, judged_within(tx, subject, DAY) and not unread


async def _check(
    desk: Desk, target: Target, subject: Subject | None, *, partial_will_do: bool
) -> Report:
    client = XClient(desk, "check")
    account = await _profile(client, target.name, subject)
    if await desk.write(identify, account) is None:
        return forgotten_report(target)
    try:
        await Purchase(account, asked=True).complete(desk, client)
    except AllowanceError as error:
        if not partial_will_do:
            raise
        # Not stored, or it would pass for a full verdict until the cache expired.
        report = await desk.read(_unsaved_report, account)
        report.reasons.append(f"Fewer posts were read than the verdict needs. {error}")
        return report
    return await desk.write(check_account, account)


async def _profile(client: XClient, name: str, subject: Subject | None) -> Account:
    if subject and subject.key == name:
        return await look_up(client, subject)
    account = await client.user(name)
    if account.unavailable == "not found" and subject and subject.key.isdecimal():
        return await look_up(client, subject)
    return account


def _unsaved_report(tx: Transaction, account: Account) -> Report:
    (result,) = judge_accounts(tx, [account], keep_features=True)
    posts = post_links("x", result.examples)
    return account_report(tx, Target("x", account.handle), result, posts)
