"""The rules about pace, authors and campaigns. Those about links and wording stand apart."""

from datetime import timedelta

from msgspec.structs import replace

from modbot.detectors.campaigns.memory import Memory
from modbot.simulation.waves import WaveSimulator
from modbot.units import DAY
from tests.detectors.messages.support import NOW, SCAM, detector
from tests.rules.example import Example, Outcome

chat = WaveSimulator()
CLIP = "have a look at this one https://clips.example/a"
CALL = "need two more for ranked tonight, have a microphone"
SHOP = "love mine, it came in a week https://prints.example/products/pudge-hoodie"
# Worth 0.8 points by its address, and nothing by its words.
DOUBTFUL = "https://dota2-login.example/a"
MASKED = "50$ gift [steamcommunity.com/gift/50](https://short.example/a)"
CROWD = " ".join(f"<@{n}>" for n in range(15))


def last(messages, memory=None, **settings):
    """What becomes of the last message."""

    def outcome():
        judge = detector(**settings)
        judge.campaigns.memory = memory() if memory else Memory()
        for message in messages[:-1]:
            judge.judge(message)
        alone = judge.weigh(messages[-1])
        found = [each for each in judge.judge(messages[-1]) if each.message is messages[-1]]
        result, campaign = (found[-1].result, found[-1].campaign) if found else (alone, None)
        return Outcome((result.category, result.sure, bool(campaign)), result.rules)

    return outcome


def one(text, **fields):
    return [replace(chat.message(text, NOW), **fields)]


def pasted(text, channels, gap, **fields):
    return [replace(chat.message(text, NOW + n * gap, "7", n), **fields) for n in range(channels)]


def by_newcomer(text):
    return [chat.message(text, NOW, age_days=1)]


def decided(text, is_confirmed):
    def memory():
        (found,) = detector().judge(chat.message(text, NOW - 9000))
        learnt = Memory()
        learnt.learn(found.push, is_confirmed, of_ring=False)
        return learnt

    return memory


def own_words(accounts, age_days):
    words = ["neat", "try it out", "so handy", "hm", "saved"][:accounts]
    return chat.crowd([f"{each} https://kqzv.example/" for each in words], NOW, age_days=age_days)


def arrivals(accounts, seconds, text="", age_days=900):
    """Each has joined a minute before."""
    sent = chat.crowd([text or f"hi{n}" for n in range(accounts)], NOW, seconds, age_days)
    return [replace(m, author_joined_at=m.created_at - timedelta(minutes=1)) for m in sent]


def regular_says(text):
    """At a setting that the text only just reaches."""

    def outcome():
        points = detector().weigh(*one(text)).points
        return last([*TALK, *one(text, author="7")], points_needed=points - 0.1)()

    return outcome


TALK = [chat.message("gg", NOW - DAY + n, "7") for n in range(10)]
TRAP, NAMES = {"trap_channels": {"1"}}, {"own_names": ("AncientLeague",)}
LOOKALIKE = "https://stearncommunity.example/a"

EXAMPLES = {
    "trap": Example(last(one("hi"), **TRAP), last(one("hi", channel="2"), **TRAP)),
    "impostor": Example(
        last(one("hi", author_name="Ancient League Support"), **NAMES),
        last(one("hi", author_name="AncientLeagueFan"), **NAMES),
    ),
    "mass_ping": Example(
        last(one(f"@everyone {DOUBTFUL}"), points_needed=1.2),
        last(one("@everyone https://www.dota2.com/patches")),
    ),
    "newcomer": Example(last(by_newcomer(DOUBTFUL)), last(by_newcomer("hi, new here"))),
    "first_message": Example(
        last([chat.message("hi", NOW - 8 * DAY), *one(DOUBTFUL)]),
        last([chat.message("hi", NOW - 8 * DAY, "7"), *one(DOUBTFUL, author="7")]),
    ),
    "regular": Example(
        regular_says(SCAM.replace("gift-drop", "site")), last([*TALK, *one(LOOKALIKE, author="7")])
    ),
    "program": Example(
        last(one("", file_names=["replay.png.exe"])), last(one("", file_names=["mod.jar"]))
    ),
    "many_mentions": Example(last(by_newcomer(CROWD)), last(one(CROWD))),
    "announcement": Example(
        last(one("@everyone check in now or lose your place https://bit.ly/a"), points_needed=0.5),
        last(one("@everyone free nitro for you all https://bit.ly/a")),
    ),
    "burst": Example(last(pasted(CLIP, 3, 1)), last(pasted(CLIP, 3, 4))),
    "flood": Example(last(pasted(CALL, 4, 1)), last(pasted(CALL, 3, 1))),
    "repeated": Example(last(pasted(DOUBTFUL, 5, 20)), last(pasted(DOUBTFUL, 3, 20))),
    "cross_post": Example(last(pasted(CALL, 3, 10)), last(pasted("good morning", 3, 10))),
    "repost": Example(
        last(one("wow https://gift-drop.example/y"), decided(SCAM, True)),
        last(one(SCAM.rpartition(" ")[0]), decided(SCAM, True)),
    ),
    "dismissed": Example(
        last(one(SCAM.replace("everyone", "everybody")), decided(SCAM, False)),
        last(one(SCAM.replace("gift-drop", "other")), decided(SCAM, False)),
    ),
    "report": Example(
        last(chat.crowd([f"free skins {LOOKALIKE}", f"joku lähetti tuon {LOOKALIKE}"], NOW)),
        last(chat.crowd([f"free skins {LOOKALIKE}", f"get your arcana {LOOKALIKE}"], NOW)),
    ),
    "forward": Example(last(one(LOOKALIKE, forwarded=True)), last(one(LOOKALIKE))),
    "one_channel": Example(last(one(f"schau mal hier\n{MASKED}")), last(one(MASKED))),
    "flagged_together": Example(
        last(chat.crowd([LOOKALIKE] * 2, NOW)),
        last(chat.crowd([LOOKALIKE, "https://dlscord.example/b"], NOW)),
    ),
    "same_pitch": Example(last(chat.crowd([SHOP] * 3, NOW)), last(chat.crowd([CLIP] * 3, NOW))),
    "new_accounts_alike": Example(
        last(chat.crowd([CLIP] * 3, NOW, age_days=2)), last(own_words(3, 2))
    ),
    "new_accounts_link": Example(last(own_words(5, 2)), last(own_words(5, 900))),
    "raid_of_new_accounts": Example(last(arrivals(10, 8, age_days=1)), last(arrivals(10, 8))),
    "slow_raid": Example(last(arrivals(20, 40, age_days=1)), last(arrivals(20, 90, age_days=1))),
    "raid_of_joiners": Example(last(arrivals(20, 5)), last(arrivals(40, 60))),
    "raid_of_one_text": Example(last(arrivals(10, 4, CALL)), last(arrivals(10, 50, CALL))),
    "raid_of_mentions": Example(
        last(arrivals(5, 50, CROWD[:44])), last(arrivals(5, 50, CROWD[:24]))
    ),
}
