from modbot.simulation.scams import play_scams
from tests.tui.support import console


async def test_scam_cases_are_listed_tuned_and_have_a_model(desk):
    await play_scams(desk)
    async with console(desk, (140, 44)) as operator:
        await operator.sees("Spam campaign", "discord:a simulated")
        await operator.press("2")
        await operator.sees("scam_points 1")
        await operator.press("down", "down", "left", "left")
        await operator.sees("scam_points 1 → 1.2")
        await operator.press("enter")
        await operator.sees("Apply scam_points 1.2")
        await operator.press("enter")
        await operator.sees("scam_points 1.2")
        await operator.press("4")
        await operator.sees("Discord messages")
        await operator.press("left")
        await operator.sees("Scam wording model")
    assert await desk.read(lambda tx: tx.tuning.scam_points) == 1.2
