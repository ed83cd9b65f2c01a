"""Checking a member or a message on request, and reporting a scam that was missed."""

import discord

from modbot.desk.core import Actor, Desk, Transaction
from modbot.desk.intake.messages import new_detector, report_missed
from modbot.desk.intake.pictures import not_covered
from modbot.desk.reports.building import case_report, subject_report
from modbot.desk.reports.report import Link, Report
from modbot.detectors.messages.detector import moment_of
from modbot.detectors.messages.record import ChatMessage
from modbot.errors import ModbotError, NotFoundError
from modbot.platforms.discord.access import server_id
from modbot.platforms.discord.connection import Rest
from modbot.platforms.discord.description import PLATFORM, made_at
from modbot.platforms.discord.protection.guard import trail
from modbot.platforms.discord.protection.messages import chat_message
from modbot.platforms.discord.protection.reading import Readable
from modbot.platforms.discord.settings import DiscordSettings
from modbot.store import subjects
from modbot.store.scams import incidents
from modbot.store.scams.incidents import LEAD, TAIL
from modbot.targets import Target
from modbot.units import ago, count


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
            if not (isinstance(channel, Readable) and channel.guild.id == own):
                raise NotFoundError("That message is not in the server that the bot serves.")
            message = await channel.fetch_message(message_id)
        except (discord.NotFound, discord.Forbidden):
            raise NotFoundError("That message is deleted, or the bot cannot see it.") from None
    return chat_message(message, own)


def message_report(tx: Transaction, message: ChatMessage) -> Report:
    detector = new_detector(tx, "discord")
    result, needed = detector.weigh(message), detector.community.settings.points_needed
    kind, summary = "unflagged", f"Points: {result.points:g}, of the {needed:g} that flag a message"
    if result.flagged or result.category in ("advert", "cross_post"):
        kind = result.category or kind
        summary = "This message looks like a scam" if kind == "scam" else "By this message alone"
    report = Report(
        f"discord:{message.author}", "discord", kind, summary, [*result.reasons, *_covered(message)]
    )
    report.rules = list(result.rules)
    read = sum(picture.is_read for picture in message.pictures)
    is_whole = read >= max(message.attachments, len(message.pictures), not message.text)
    if kind == "unflagged" and not is_whole:
        report.kind, report.summary = "unknown", "Not all of it could be read"
    if url := PLATFORM.message_url(message):
        report.links = [Link("Message", url)]
    return report


def _covered(message: ChatMessage) -> list[str]:
    said = "Its links and wording were looked at" + ", with what it forwards" * message.forwarded
    if not message.text:
        has_files = message.attachments or message.pictures
        said = "It has no text" + ("" if has_files else ", or the Message Content intent is off")
    if read := sum(picture.is_read for picture in message.pictures):
        said += f". Read for words and QR codes: {count(read, 'picture')}"
    if (others := message.attachments - len(message.pictures)) > 0:
        said += f". Not opened: {count(others, 'file')}"
    return [f"{said}. Its author's pace was not judged.", *not_covered(message)]


async def open_case(desk: Desk, by: Actor, message: ChatMessage) -> Report:
    """For a scam that was missed. Its incident is what its author posted around it."""
    own = (post for post in desk.shared(trail) if post.author == message.author)
    posts = [post for post in own if -LEAD <= post.at - moment_of(message) <= TAIL]

    def report(tx: Transaction) -> Report:
        case_id = report_missed(tx, by, message)
        incidents.add(tx.db, "discord", posts)
        return case_report(tx, case_id)

    return await desk.write(report)


def member_report(tx: Transaction, target: Target) -> Report:
    subject = subjects.find(tx.db, target)
    report = subject_report(tx, subject) if subject else None
    if not (report and (report.occurrences or report.case_id)) or report.verdict == "recovered":
        reads = tx.config.of(DiscordSettings).protect
        report = Report(str(target), "discord", "unflagged", "No message of theirs is flagged")
        report.reasons = ["Messages are judged as they arrive. Ordinary ones are not kept."]
        if not reads:
            report.kind, report.summary = "unknown", "Their messages are not read"
            report.reasons = ["Set protect = true under [discord] to have them judged."]
    if created := made_at(target.name):
        report.profile = f"Account created {ago(created, tx.now)}"
    return report
