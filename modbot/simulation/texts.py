"""Invented posts, names and descriptions for simulated accounts."""

from collections.abc import Callable
from random import Random
from string import ascii_letters, digits

Writer = Callable[[Random], str]
PLACES = ("Leeds", "Lima", "Manila", "Malmö", "Perth", "Ohio", "Tallinn", "the jungle")
SUBREDDITS = ("DotA2", "DotA2", "learndota2", "TrueDoTA2", "pcgaming", "Cooking", "cycling")
BOT_DESCRIPTIONS = ("", "", "Free skins daily", "#giveaway #skins #promo", "Best odds #betting")
_SYLLABLES = "ka mi ro ta len sa vo ri na del jo fi an bel tor su ma ki os ve lu zan".split()  # noqa: SIM905
_WORDS = {
    "who": "I|we|my brother|our mid|the neighbour|my flatmate|some guy|the whole stack|a friend"
    "|mum|their captain|nobody|my boss|the kids|our coach|everyone here|the caster|she|he|dad",
    "did": "forgot|finally found|lost|bought|ruined|fixed|borrowed|ignored|misread|defended|sold"
    "|dropped|rebuilt|argued about|laughed at|dreamt about|gave up on|tried|missed|painted|hid"
    "|underrated|cancelled|queued for|photographed|swapped|rescued|explained|carried|burnt",
    "kind": "old|second|awful|lovely|cheap|last|broken|tiny|weird|spare|famous|late|wrong|green"
    "|heavy|secret|noisy|perfect|frozen|ridiculous|shiny|usual|crooked|enormous|dusty|lucky",
    "thing": "courier|ward|draft|replay|bike|kettle|keyboard|lasagne|playlist|ticket|umbrella"
    "|patch|tower|headset|sofa|bracket|essay|train|garden|rapier|sandwich|guitar|podcast|map"
    "|jacket|smoke|ladder|router|novel|camera|puzzle|curry|poster|lamp|barracks|schedule",
    "when": "today|last night|again|before work|at half time|on the bus|this morning|by accident"
    "|after dinner|in the rain|for no reason|during finals|on Sunday|twice|at 3am|years ago"
    "|mid game|somehow|on stream|over lunch|without asking|in overtime|upstairs|at last",
    "felt": "honestly|no regrets|what a day|send help|worth it|never again|so good|classic|oh well"
    "|can't complain|I'm still annoyed|fair enough|who knew|love that|not ideal|wild|yikes|haha",
    "item": "mousepad|hoodie|desk lamp|headset|keyboard|coffee mug|monitor stand",
}
_CLAUSES = (
    "{who} {did} the {kind} {thing} {when}",
    "{when} {who} {did} a {kind} {thing}",
    "{who} {did} that {thing}, {felt}",
    "{kind} {thing} or {kind} {thing} {when}",
    "{felt}, {who} {did} my {thing} {when}",
    "apparently {who} {did} {kind} {thing} stuff",
)
_PITCHES = (
    "Poster {number} is back in the {brand} shop, buy the {item} print {link} #{brand} #art",
    "{brand} review {number}: the best {item} to buy this season, compared {link} #gear #deal",
    "Top {number} {item} ideas, picked by the editors of {brand}, on discount {link}",
    "New on the {brand} blog: {number} things to know before you buy a {item} {link} #tips",
)


def _fill(template: str, random: Random, **fixed: str) -> str:
    pieces = template.replace("}", "{").split("{")
    pieces[1::2] = [fixed.get(key) or random.choice(_WORDS[key].split("|")) for key in pieces[1::2]]
    return "".join(pieces)


def _word(random: Random) -> str:
    return "".join(random.choices(_SYLLABLES, k=random.randint(2, 3)))


def _link(random: Random, platform: str, site: str = "example.com") -> str:
    host = "t.co" if platform == "x" else site
    return f"https://{host}/{''.join(random.choices(ascii_letters + digits, k=10))}"


def name(random: Random) -> str:
    return f"{_word(random)} {_word(random)}".title()


def human_description(random: Random) -> str:
    return _fill("Support player, {kind} {thing} owner. Mostly here for the {thing}.", random)


def human_writer(habits: Random, platform: str) -> Writer:
    """`habits` fixes how the person writes; the writer's own argument chooses each post."""
    friends = [_word(habits) for _ in range(40)]
    tidy, chatty = habits.uniform(0.1, 0.5), habits.uniform(0.25, 0.5)

    def sentence(random: Random) -> str:
        text = _fill(random.choice(_CLAUSES), random)
        if random.random() < 0.5:
            text += f" {random.choice(('with', 'near', 'like', 'for'))} {_word(random).title()}"
        text = text[0].upper() + text[1:] if random.random() < tidy else text
        return text + random.choice(("", "", " lol", " tbh", "?", "...", " 😂", "!!", " :)", ""))

    def write(random: Random) -> str:
        text = " ".join(sentence(random) for _ in range(random.choice((1, 1, 1, 2, 2, 3))))
        if platform == "reddit":
            return text
        if random.random() < 0.15:
            text += f" #{_word(random)}"
        if random.random() < 0.2:
            text += f" {_link(random, platform)}"
        if random.random() < chatty:
            return f"@{random.choice(friends)} {text}"
        return f"RT @{_word(random)}: {text}" if random.random() < 0.3 else text

    return write


def bot_writer(habits: Random, platform: str) -> Writer:
    """Each bot has a slogan of its own, so that unrelated bots do not copy one another."""
    brand = _word(habits).title()
    pitches = habits.sample(_PITCHES, habits.randint(1, 3))
    slogan = _fill(f"{name(habits)} {{did}} the {{kind}} {{thing}} with {name(habits)}.", habits)

    def write(random: Random) -> str:
        number, link = str(random.randint(2, 999)), _link(random, platform, f"{brand}.example")
        pitch = _fill(random.choice(pitches), random, brand=brand, number=number, link=link)
        return f"{slogan} {pitch}"

    return write
