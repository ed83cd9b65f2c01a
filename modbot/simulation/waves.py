"""Invented scam waves and honest crowds, as chat messages or as accounts."""

from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from string import ascii_lowercase
from typing import Literal

from modbot.detectors.accounts.record import Account, Post, Profile
from modbot.detectors.messages.record import ChatMessage
from modbot.simulation.texts import human_writer

Style = Literal["same text", "reworded", "new domains", "invite", "new accounts"]
STYLES: tuple[Style, ...] = ("same text", "reworded", "new domains", "invite", "new accounts")
_LURES = (
    "Free arcana for everyone, claim your gift before it expires",
    "Valve is giving away a $50 Steam gift card to all players, get yours",
    "Get 3 months of Discord Nitro for free, first 100 people only",
    "I'm quitting Dota and giving away all my skins, take what you want",
    "@everyone the airdrop is live, connect your wallet and claim your tokens",
    "hey can you vote for my team, just log in with Steam, we need two more votes",
)
_PRAISE = ("neat little site", "been using it all week", "my team likes this one", "so handy")


class WaveSimulator:
    def __init__(self, seed: int = 0, platform: str = "discord", server: str = "1") -> None:
        self._random = Random(seed)
        self._platform, self._server = platform, server
        self._talk = human_writer(Random(seed), "reddit")
        self._ids = count(10**17 + seed * 10**7)

    def message(
        self, text: str, at: float, author: str = "", channel: int = 1, age_days: float = 900
    ) -> ChatMessage:
        sent, author = datetime.fromtimestamp(at, UTC), author or str(next(self._ids))
        return ChatMessage(
            self._platform,
            str(next(self._ids)),
            text,
            author=author,
            channel=str(channel),
            server=self._server,
            created_at=sent,
            author_created_at=sent - timedelta(days=age_days),
        )

    def crowd(
        self, texts: list[str], start: float, seconds: float = 60, age_days: float = 900
    ) -> list[ChatMessage]:
        """Each text by an account of its own."""
        step = seconds / len(texts)
        return [
            self.message(text, start + n * step, channel=1 + n % 3, age_days=age_days)
            for n, text in enumerate(texts)
        ]

    def chatter(self, messages: int, start: float, seconds: float = 60) -> list[ChatMessage]:
        return self.crowd([self._talk(self._random) for _ in range(messages)], start, seconds)

    def hacked(self, text: str, start: float, channels: int = 4) -> list[ChatMessage]:
        author = str(next(self._ids))
        return [self.message(text, start + n * 0.7, author, 1 + n) for n in range(channels)]

    def wave(
        self, accounts: int, start: float, style: Style = "same text", seconds: float = 60
    ) -> list[ChatMessage]:
        lure, link, texts = self._random.choice(_LURES[:3]), self._link(style), []
        for _ in range(accounts):
            if style in ("reworded", "invite"):
                lure = self._random.choice(_LURES)
            words = self._random.choice(_PRAISE) if style == "new accounts" else lure
            texts.append(f"{words} {self._link(style) if style == 'new domains' else link}")
        return self.crowd(texts, start, seconds, 2 if style == "new accounts" else 900)

    def _link(self, style: Style) -> str:
        code = "".join(self._random.choices(ascii_lowercase, k=7))
        return f"https://discord.gg/{code}" if style == "invite" else f"https://{code}.example/"


def as_account(message: ChatMessage) -> Account:
    """The message's author, with it as their one post."""
    name = f"user{(message.author or '')[-9:]}"
    post = Post(
        message.text,
        message.created_at,
        message.id,
        permalink=f"/r/DotA2/comments/thread/title/{message.id[-9:]}/",
    )
    profile = Profile(screen_name=name, name=name, created_at=message.author_created_at)
    return Account(message.platform, name, profile, [post])
