"""An account's profile and latest posts."""

from modbot.desk.cases.suspects import Dossier
from modbot.platforms import registry
from modbot.platforms.capabilities import Accounts
from modbot.text import plain

from .lines import FAINT, MUTED, Lines, clickable, heading, ink, join, short_age, wrap

_POST_LENGTH = 400
_COUNTS = {
    "followers_count": "followers",
    "friends_count": "following",
    "statuses_count": "posts",
    "favourites_count": "likes",
    "comment_karma": "comment karma",
    "link_karma": "link karma",
}


def account(dossier: Dossier, now: float, width: int) -> Lines:
    has_posts = dossier.report.source in registry.sources(Accounts)
    if not has_posts or dossier.report.subject.startswith("ring:"):
        return []
    if dossier.account is None:
        gone = "No text is stored: posts are deleted after a while. Press o to see the account."
        return [*heading("Posts", width), *wrap(ink(gone, MUTED), width)]
    return _profile(dossier, width) + _posts(dossier, now, width)


def _profile(dossier: Dossier, width: int) -> Lines:
    profile = dossier.account.profile if dossier.account else None
    if profile is None:
        return []
    numbers = ((getattr(profile, field), words) for field, words in _COUNTS.items())
    facts = [f"{number:,} {words}" for number, words in numbers if number is not None]
    if profile.created_at:
        facts.append(f"joined {profile.created_at.date()}")
    texts = [
        join(ink(profile.name or "", "bold"), "  ", ink(profile.location or "", MUTED)),
        ink(profile.description or ""),
        ink(", ".join(facts), MUTED),
    ]
    shown = [line for text in texts if text.plain.strip() for line in wrap(text, width)]
    return heading("Profile", width) + shown


def _posts(dossier: Dossier, now: float, width: int) -> Lines:
    lines: Lines = []
    posts = dossier.account.posts if dossier.account else []
    for post, url in zip(posts, dossier.post_urls, strict=True):
        age = short_age(now - post.created_at.timestamp()) if post.created_at else "?"
        when = clickable(ink(age, "underline $primary"), url=url) if url else ink(age, MUTED)
        place = ink(f"r/{post.subreddit} " if post.subreddit else "", MUTED)
        text = place + ink(plain(post.text or "", _POST_LENGTH))
        lines += wrap(text, width, when.pad_left(max(4 - len(age), 0)) + ink(" │ ", FAINT))
    return heading("Latest posts", width) + lines if lines else []
