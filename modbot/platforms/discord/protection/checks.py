"""Checking a member or a message on request. Nothing is stored."""

import discord

from modbot.desk.core import Desk, Transaction
from modbot.desk.intake.campaigns import content_judge
from modbot.desk.reports.building import subject_report
from modbot.desk.reports.report import Link, Report
from modbot.detectors.messages.detector import MessageDetector, points_of, result_of
from modbot.detectors.messages.record import ChatMessage
from modbot.detectors.messages.stance import WARNINGS, stance_of
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms.discord.access import server_id
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.description import PLATFORM, made_at
from modbot.platforms.discord.protection.messages import chat_message
from modbot.platforms.discord.settings import DiscordSettings
from modbot.store import subjects
from modbot.targets import Target
from modbot.units import ago

_EXCUSES = {
    **dict.fromkeys(
        WARNINGS,
        "It was taken for a warning or a question about a scam, so its links and wording count "
        "for little. That does not make the link safe.",
    ),
    "mention": "It only names a site, with nothing to click, so that counts for little.",
}


async def fetch_message(desk: Desk, name: str) -> ChatMessage:
    """`name` is the server, channel and message ids, joined by hyphens."""
    settings = desk.config.of(DiscordSettings)
    if not settings.token:
        raise ModbotError("Reading a Discord message needs the bot token, discord.token.")
    _, channel_id, message_id = map(int, name.split("-"))
    async with desk.shared(Rest).client() as client:
        own = await server_id(client, settings)
        try:
            channel = await client.fetch_channel(channel_id)
            if getattr(getattr(channel, "guild", None), "id", None) != own:
                raise NotFoundError("That message is not in the server that the bot serves.")
            message = await client.get_partial_messageable(channel_id).fetch_message(message_id)
        except (discord.NotFound, discord.Forbidden):
            raise NotFoundError("That message is deleted, or the bot cannot see it.") from None
    return chat_message(message, own)


def message_report(tx: Transaction, message: ChatMessage) -> Report:
    judge = content_judge(tx, "discord")
    at = message.created_at.timestamp() if message.created_at else tx.now
    reading = judge.read(message.text)
    signals = MessageDetector(judge).signals(message, reading, at)
    flagged = points_of(signals) >= judge.rules.points_needed
    result = result_of(message, signals, flagged)
    summary = f"Points: {result.points:g}, of the {judge.rules.points_needed:g} that flag a message"
    report = Report(
        f"discord:{message.author}",
        "discord",
        "scam" if flagged else "unflagged",
        "This message looks like a scam" if flagged else summary,
        [*result.reasons, "Its links and wording were looked at. Pictures and pace were not."],
    )
    if not flagged and reading.leads_away and (excuse := _EXCUSES.get(stance_of(reading))):
        report.reasons.insert(0, excuse)
    if not message.text and not tx.config.of(DiscordSettings).protect:
        report.kind, report.summary = "unknown", "It has no text, or Discord withholds it"
        report.reasons = ["The bot is given a message's text only with the Message Content intent."]
    if url := PLATFORM.message_url(message):
        report.links = [Link("Message", url)]
    return report


def member_report(tx: Transaction, target: Target) -> Report:
    subject = subjects.find(tx.db, target)
    report = subject_report(tx, subject) if subject else None
    if report is None or not (report.occurrences or report.case_id):
        reads = tx.config.of(DiscordSettings).protect
        report = Report(str(target), "discord", "unflagged", "No message of theirs is flagged")
        report.reasons = ["Messages are judged as they arrive. Ordinary ones are not kept."]
        if not reads:
            report.kind, report.summary = "unknown", "Their messages are not read"
            report.reasons = ["Set protect = true under [discord] to have them judged."]
    if created := made_at(target.name):
        report.profile = f"Account created {ago(created, tx.now)}"
    return report
