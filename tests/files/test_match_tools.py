import random

import msgspec
import pytest

from tests.files.samples import match

MATCHES = [match(n) for n in range(3)]
STRATZ_NAMES = {
    "match_id": "id",
    "match_seq_num": "sequenceNum",
    "start_time": "startDateTime",
    "duration": "durationSeconds",
    "radiant_win": "didRadiantWin",
    "account_id": "steamAccountId",
    "player_slot": "playerSlot",
    "hero_id": "heroId",
    "gold_per_min": "goldPerMinute",
    "xp_per_min": "experiencePerMinute",
    **{name: name for name in ("kills", "deaths", "assists")},
}


def stratz(source):
    def renamed(record):
        return {
            theirs: getattr(record, ours)
            for ours, theirs in STRATZ_NAMES.items()
            if hasattr(record, ours)
        }

    players = [renamed(player) | {"leaverStatus": "NONE"} for player in source.players]
    return renamed(source) | {
        "gameMode": "ALL_PICK_RANKED",
        "lobbyType": "RANKED",
        "players": players,
    }


def explorer_rows():
    heads = msgspec.to_builtins(MATCHES)
    return [head | player for head in heads for player in head.pop("players")]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda found: [{"data": {"match": one}} for one in found],
        lambda found: [{"data": {"player": {"steamAccountId": 5, "matches": found}}}],
        lambda found: [{"errors": [{"message": "Slow"}], "data": {"matches": found}}],
        lambda found: found,
    ],
)
def test_stratz(write, scan, wrap):
    assert scan(write("stratz.json", wrap([stratz(one) for one in MATCHES]))) == MATCHES


def test_stratz_words_and_sides(write, scan):
    one = stratz(MATCHES[0]) | {"gameMode": "TURBO", "lobbyType": "COOP_VS_BOTS"}
    for player in one["players"]:
        player |= {"isRadiant": player.pop("playerSlot") < 128, "leaverStatus": "ABANDONED"}
    (found,) = scan(write("stratz.json", [one]))
    assert (found.game_mode, found.lobby_type, found.players[0].leaver_status) == (23, 4, 3)
    assert [p.slot for p in found.players] == [p.slot for p in MATCHES[0].players]


def test_explorer_rows(write, scan):
    rows = explorer_rows()
    reply = {"command": "SELECT", "rows": rows, "fields": [{"name": "match_id"}], "err": None}
    for name, content in (("a.csv", rows), ("b.json", [reply]), ("c.json", rows)):
        assert scan(write(name, content)) == MATCHES


def test_rows_in_any_order_and_repeated(write, scan):
    found = scan(write("rows.csv", random.Random(1).sample(explorer_rows() * 2, 60)))
    for one in found:
        one.players.sort(key=lambda player: player.slot)
    assert sorted(found, key=lambda one: one.match_id) == MATCHES


@pytest.mark.parametrize("column", ["match_id", "account_id"])
def test_a_rounded_id_is_an_error(write, scan, column):
    (bad,) = scan(write("rows.csv", [explorer_rows()[0] | {column: "4.1E+09"}]))
    assert "line 2" in bad and "rounded" in bad
