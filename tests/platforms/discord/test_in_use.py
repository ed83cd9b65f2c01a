from modbot.platforms.discord.gateway import Gateway
from tests.platforms.discord.support import configure


def options(server):
    return {c["name"]: {o["name"] for o in c.get("options", ())} for c in server.commands}


async def test_commands_follow_the_jobs(desk, server, scene, monkeypatch):
    monkeypatch.setattr("modbot.platforms.discord.gateway._WATCH_SECONDS", 0)
    configure(desk, protect=True)
    gateway = Gateway(desk)
    try:
        await gateway.step()
        registered = options(server)
        assert {"check", "suspects", "protect", "scams", "forget"} <= registered.keys()
        assert not {"vet", "link", "roster", "watch", "Check links"} & registered.keys()
        assert registered["tune"] == {"level", "scam_points", "undo"}
        assert registered["pause"] == set() and "watched" not in registered["suspects"]
        assert not any(word in str(server.commands) for word in ("Steam", "/watch", "Helpful"))

        await scene.feeder(7)
        await gateway.step()
        registered = options(server)
        assert {"vet", "link", "watch", "protect"} <= registered.keys()
        assert registered["tune"] == {"level", "cutoff", "scam_points", "undo"}
        assert registered["pause"] == {"source"}
    finally:
        await gateway.close()
