from modbot.detectors.accounts.record import Post
from modbot.platforms.x.pollers import Strangers
from tests.platforms.x import support
from tests.platforms.x.test_pollers import drain

world = support.world


async def test_replies_with_one_phishing_link_are_one_case(desk, scene, world, clock):
    world.configure(own_account="league")
    world.add("league")
    accounts = [world.add(f"replier{n}", posts=10) for n in range(9)]
    poller = Strangers(desk, handle="@league")
    await drain(poller)
    for number, account in enumerate(accounts):
        link = "https://steamcommunlty.example/gift" if number else "https://www.dota2.com/news"
        text = f"@league {'wow ' * number}free gift https://t.co/a{number}"
        world.server.publish(account.id, Post(text, world.now, urls=[link]))
    clock.now += 3600
    await drain(poller)
    (case,) = [case for case in await scene.cases() if case.kind == "campaign"]
    assert sorted(case.accounts) == [f"x:replier{n}" for n in range(1, 9)]
