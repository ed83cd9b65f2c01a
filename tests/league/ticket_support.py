"""Ticket games in which simulated people pick their own heroes and keep their own item slots."""

import msgspec

from modbot.simulation.matches import MatchSimulator
from tests.servers.steam import as_reply

_OWN = ("hero_id", *(f"item_{slot}" for slot in range(6)))


def ticket_game(sim, match_id, seats, at, ticket=15000, cluster=133):
    """`seats` holds pairs of an account and whoever is at its keyboard, Radiant first."""
    match = as_reply(MatchSimulator(match_id).ordinary(match_id, [account for account, _ in seats]))
    people = dict(seats)
    for player in match["players"]:
        (line,) = msgspec.to_builtins(sim.history((people[player["account_id"]], 1), until=at))
        player |= {name: line[name] for name in _OWN} | {
            "personaname": f"steam{player['account_id']}"
        }
    return match | {"start_time": int(at), "lobby_type": 1, "leagueid": ticket, "cluster": cluster}


def publish(server, games):
    server.add(games)
    for game in games:
        server.leagues.setdefault(game["leagueid"], []).append(game["match_id"])
