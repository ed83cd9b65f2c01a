from modbot.desk.tuning.curves import curve
from tests.tui.support import console


async def test_a_cutoff_is_previewed_applied_and_taken_back(desk, scene):
    await scene.feeder(7)
    async with console(desk, (80, 24)) as op:
        await op.press("2", "shift+left", "right")
        await op.sees("1e-100 → 1e-109")
        await op.press("e")
        await op.type("1e-900")
        await op.sees("Cases leaving", "dota:7", "1.0 → 0.0")
        await op.press("enter")
        await op.sees("1 leave")
        await op.press("escape")
        assert (await desk.read(lambda tx: tx.tuning)).cutoff == -100
        await op.press("enter", "enter")
        await op.sees("cutoff 1e-900 ─")
        assert await scene.subjects() == []

        await op.press("e")
        await op.type("-100")
        await op.sees("Cases entering", "dota:7")
        await op.press("escape", "u", "y")
        await op.sees("cutoff 1e-100 ─")
        assert await scene.subjects() == ["dota:7"]
        await op.press("u")
        await op.sees("No tuning is left")
    assert await scene.outbox("alert") == 1


async def test_reaching_a_precision_and_moving_by_mouse(desk):
    found = await desk.read(curve, "x")
    async with console(desk) as op:
        await op.press("2", "r")
        await op.type("lots")
        await op.sees("A precision must lie")
        await op.type("95%")
        await op.sees(f"1 → {found.cost_for(0.95):g}", f"research sets ({found.examples:,})")
        await op.press("escape", "left")
        await op.sees("1 → 0.89")
        await op.press("right")
        await op.sees("bots_cost 1 ─")
        await op.pilot.click("#cutoff Chart", offset=(5, 3))
        await op.sees("1e-100 → 1e-179")
        await op.press("p")
        await op.sees(f"({(await desk.read(curve, 'reddit')).examples:,})")
