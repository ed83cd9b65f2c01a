from tests.tui.support import console


async def test_labelling_skipping_and_undoing_through_the_queue(desk, scene):
    for number in range(4):
        await scene.sight(f"person{number}", label="human")
    async with console(desk) as op:
        await op.press("3")
        await op.sees("useful", "random", "Latest posts")
        first, _, third, fourth = (str(item.target) for item in op.app.screen.queue)
        await op.press("d", "s", "c", "u")
        await op.is_on(third)
        await op.press("h")
        await op.is_on(fourth)
        await op.press("d")
        await op.sees("Nothing to review", "3 labelled")
    assert await scene.subjects("dismissed") == sorted([first, third, fourth])


async def test_one_source_at_a_time(desk, scene):
    await scene.sight("spam_bot")
    await scene.feeder(7)
    async with console(desk) as op:
        await op.press("3", "f", "down", "enter")
        await op.is_on("dota:7")
        await op.sees_no("spam_bot")
