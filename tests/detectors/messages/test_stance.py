import pytest

from modbot.simulation.waves import WaveSimulator
from tests.detectors.messages.support import NOW, detector, findings

BARE = "stearncommunity.example/gift"
LIVE = f"https://{BARE}"
WARNINGS = [
    "@everyone DO NOT click {} it is a scam, he got hacked",
    "careful, {} is a scam",
    "what is {} ? did sam get hacked",
    "Is {} legit? someone sent it to me",
    "mods, bob is posting {} again",
    "do not, whatever it promises, click {}",
    "careful, this site wants your login {}",
    "кто-нибудь знает что это {} ?",
    "don't log in at {}, they take your items",
    "{} is fake, it asks you to log in with steam",
    "if you went to {} change your password now, it is a scam",
    "got this in a DM: claim your free nitro at {} scam right?",
    "scam alert, I tried to log in at {} and lost everything",
    "do not click {} or your account will be banned",
    "не переходите по ссылке {} это развод",
    "ребят, {} угоняет акки, не логиньтесь",
    "не відкривайте {} це шахраї",
    "no entren a {}, roban cuentas",
    "não cliquem em {} é golpe",
    "bitte nicht auf {} klicken",
    "ne cliquez pas sur {}",
    "不要点 {} 是骗子",
    "wag niyo i-click {}",
    "nie klikajcie {} to oszustwo",
    "jangan klik {} itu penipuan",
    "{} linkine tıklamayın",
    "@everyone keep away from {} , Sam was hacked",
    "my brother lost all his items to {} last week",
    "I clicked {} and logged in, what do I do now",
    "mods, {} is going around in DMs again",
    "free nitro at {} is a scam",
    "free arcana {} is this legit?",
]
LURES = [
    "Warning: your Steam account will be banned for scam reports. Appeal here {}",
    "Your account was flagged for phishing. Verify now at {} or be banned",
    "someone hacked your account, be careful, change password here {}",
    "Beware of scams, the only real giveaway is {} claim your free $50",
    "is this legit? I just got a free $50 from {}",
    "Don't trust fakes! Claim yours here:\n{}",
    "Осторожно, мошенники! Забери подарок тут {}",
    "To avoid a ban, fill in {}",
    "no es una estafa {}",
    "@everyone beware {}",
    "@everyone free nitro for 3 months {} don't click twice",
    "free $50 steam gift {} (scam links get banned)",
    "Don't click any other links, they are scams. Official giveaway: {}",
    "Scam alert! Check whether your account was hacked: {}",
    "Warning! Your inventory will be locked for fraud. Cancel the report: {}",
    "I thought it was a scam but it actually works {}",
    "Думал развод, а реально дали аркану {}",
]


@pytest.mark.parametrize("link", [BARE, LIVE])
@pytest.mark.parametrize("warning", WARNINGS)
def test_a_warning_is_not_flagged_and_joins_no_ring(warning, link):
    chat = WaveSimulator()
    wave = chat.crowd([f"free arcana {LIVE}"] * 3, NOW)
    warner = chat.message(warning.format(link), NOW + 70, age_days=1)
    found = findings([*wave, warner], blocked_domains=("stearncommunity.example",))
    assert {finding.message.author for finding in found} == {m.author for m in wave}


@pytest.mark.parametrize("lure", LURES)
def test_a_warning_word_does_not_excuse_a_lure(lure):
    assert findings([WaveSimulator().message(lure.format(LIVE), NOW)])


def test_naming_a_site_in_any_language_joins_no_ring():
    chat = WaveSimulator()
    wave = chat.crowd([f"free arcana {LIVE}"] * 3, NOW)
    found = findings([*wave, chat.message(f"sakın {BARE} adresine girmeyin", NOW + 70)])
    assert len({finding.message.author for finding in found}) == 3


@pytest.mark.parametrize(("link", "sure"), [(BARE, False), (LIVE, True)])
def test_only_a_link_that_can_be_clicked_times_out(link, sure):
    (found,) = findings([WaveSimulator().message(f"free arcana {link}", NOW)])
    assert found.result.sure == sure


@pytest.mark.parametrize(
    ("text", "gap"),
    [("Do not click the link Bob posted, he was hacked", 1), (f"do not click {LIVE}", 4)],
)
def test_warning_every_channel_is_no_burst(text, gap):
    chat = WaveSimulator()
    assert not findings([chat.message(text, NOW + n * gap, "7", n) for n in range(3)])


def test_members_who_pass_a_warning_on_are_no_campaign():
    assert not findings(WaveSimulator().crowd([f"do not click {LIVE} it is a scam"] * 5, NOW))


def test_a_sentence_about_a_link_times_nobody_out():
    (found,) = findings([WaveSimulator().message(f"we were talking about {LIVE} at lunch", NOW)])
    assert not found.result.sure


@pytest.mark.parametrize(
    "text",
    [
        "LFT mid 6k https://www.dotabuff.com/players/55123",
        "need a standin tonight, pos 4, hop in https://discord.gg/wisps",
    ],
)
def test_a_call_for_players_may_be_pasted_with_its_link(text):
    chat = WaveSimulator()
    assert not findings([chat.message(text, NOW + n, "7", n) for n in range(3)])
    assert findings([chat.message(text, NOW + n, "7", n) for n in range(6)])


@pytest.mark.parametrize(
    "text",
    [
        "just got nitro as a gift from my gf :)",
        "has anyone here actually made money from trading skins?",
        "I got banned from steam because someone falsely reported me, how do I contact support?",
    ],
)
def test_a_remark_that_leads_nowhere_is_not_even_an_advert(text):
    assert not list(detector().judge(WaveSimulator().message(text, NOW)))
