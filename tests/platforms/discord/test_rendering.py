import re

from hypothesis import given
from hypothesis import strategies as st

from modbot.desk.cases.suspects import Dossier, Entry
from modbot.desk.reports.building import stored_report
from modbot.desk.reports.report import Accused, Link, Occurrence, Report
from modbot.desk.reports.scoreboard import COLUMNS, Row, Scoreboard
from modbot.platforms.discord import rendering
from modbot.platforms.discord.details import details
from modbot.platforms.discord.markup import fit, inert, size
from modbot.platforms.discord.replies import lines
from modbot.targets import Target
from modbot.text import plain
from tests.servers.discord import over_limits, text_of

# Each of these would do something in Discord, and none is written by the renderer itself.
LIVE = (
    *("@everyone", "@here", "<@666>", "<@&666>", "<#666>", "<t:666>", "</evil:666>", "<:evil:666>"),
    *("**evil**", "__evil__", "~~evil~~", "||evil||", "`evil`", "```evil", "\n# evil", "\n> evil"),
    *("[evil](", "https://evil.example", "discord.gg/evil", "www.evil.example", "\u202e"),
)
pieces = st.lists(st.sampled_from([*LIVE, "\\", "😀", "\ud800"]) | st.text(max_size=3), max_size=5)
hostile = st.builds(
    lambda parts, n: ("".join(parts) * n)[:10_000], pieces, st.sampled_from([1, 2000])
)
urls = st.sampled_from(
    [
        "https://x.com/" + "a" * 200,
        "https://evil.example",
        "https://x.com.evil.example/",
        "https://x.com/a)[evil](https://evil.example",
    ]
)
many = st.sampled_from([0, 1, 3, 30])


@st.composite
def reports(draw):
    def text():
        return draw(hostile)

    links = [Link(text(), draw(urls))] * draw(many)
    reasons = [text()] * draw(many)
    number = str(draw(st.integers(-(10**30), 10**30)))
    row = Row(128, "Dire", True, None, True, dict.fromkeys(COLUMNS, number), list(COLUMNS))
    return Report(
        *(text(), "dota", text(), text(), reasons, links),
        accounts=[Accused(text(), draw(urls), True, text(), 2**62)] * draw(many),
        occurrences=[Occurrence(1e9, text(), "", reasons, links, False)] * draw(many),
        occurrence_count=10**6,
        scoreboard=Scoreboard(2**62, text(), 10**9, -1e9, -1e9, [row] * 10),
        **{"case_id": 1, "status": "confirmed", "verdict": "confirmed", "decided_by": text()},
        **{"decided_at": 1e9, "snoozed_until": 2e9, "ring": text()},
    )


def assert_safe(message):
    payload = message._asdict()
    assert over_limits(payload) == []
    unescaped = re.sub(r"\\.", "?", text_of(payload))
    assert [live for live in LIVE if live in unescaped] == []


@given(reports(), hostile, many)
def test_every_message_is_inert_and_inside_the_limits(report, text, repeats):
    entry = Entry(1, 1e9, text, text, "note", 1, text, text, None, None, True, None, text, "dota")
    assert_safe(rendering.alert(report))
    assert_safe(rendering.follow_up(report, text))
    assert_safe(
        details(
            Dossier(report, [entry] * repeats, {}, None, quotes=[("Text", text)] * min(repeats, 6))
        )
    )
    assert_safe(rendering.notice(text, "\n".join([text[:500]] * repeats)))
    assert_safe(lines(*[text] * repeats))


@given(st.text(max_size=50) | hostile.map(lambda text: text[:50]))
def test_inert_text_reads_as_it_was_typed(text):
    shown = re.sub(r"\\(.)", r"\1", inert(text))
    assert shown.replace("\u200b", "") == plain(text).replace("\u200b", "")


@given(hostile, st.integers(20, 2000))
def test_inert_text_keeps_to_its_limit(text, limit):
    assert size(inert(text, limit)) <= limit


def test_a_list_that_overflows_keeps_its_start_and_counts_the_rest():
    assert fit(["a" * 10] * 100, 50) == "aaaaaaaaaa\naaaaaaaaaa\nand 98 more"


async def test_a_ring_fits_a_phone_and_names_everyone(desk, scene):
    await scene.ring()
    message = rendering.alert(await desk.read(stored_report, Target("ring", "1")))
    assert message.content == "**Kill farming, a ring of 10** · `ring:1`"
    text = text_of(message._asdict())
    assert all(f"/players/{account})" in text for account in range(101, 111))
    board = text.split("```")[1].strip("\n").split("\n")
    assert sum(line.startswith(">") for line in board) == 10
    assert max(map(len, board)) <= 32
