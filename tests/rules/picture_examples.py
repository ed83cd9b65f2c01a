"""The rules about pictures, given what was read in them."""

from modbot.detectors.pictures.record import Picture
from tests.detectors.messages.support import SCAM
from tests.pictures import CASINO, SCOREBOARD
from tests.rules.example import Example
from tests.rules.message_examples import last, one

LOGIN = "https://discord.com/ra/Zm9vYmFyZm9vYmFy"
LOOK = bytes.fromhex("f0f0f0f00f0f0f0f")


def showing(words="", code=None, look=LOOK, **settings):
    picture = Picture("1.png", words, (code,) if code else (), look)
    return last(one("", attachments=1, pictures=[picture]), **settings)


WITHDRAWN = "Withdrawal Success!\nYour Withdrawal of $2700.00 Was Successfully!\nCRYPTO"
EXAMPLES = {
    "picture": Example(showing(WITHDRAWN), showing(SCOREBOARD)),
    "picture_text": Example(
        showing("Cheap mmr boost this week", blocked_phrases=("mmr boost",)), showing(SCOREBOARD)
    ),
    "qr_link": Example(
        showing(code="https://steamcommunnity.com/gift"), showing(code="https://dota2.com/news")
    ),
    "qr_login": Example(showing("Scan me", LOGIN), showing("Email\nPassword\nLog in", LOGIN)),
    "blocked_picture": Example(
        showing(look=b"\xf1" + LOOK[1:], blocked_pictures=(LOOK,)),
        showing(look=LOOK[::-1], blocked_pictures=(LOOK,)),
    ),
    "chat_capture": Example(
        showing(f"Stranger Today at 2:47 AM\n{SCAM}\n{CASINO}"),
        showing(f"Sat 2 Jan 11:52\n{CASINO}\nToday at 01:03"),
    ),
}
