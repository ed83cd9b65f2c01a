from modbot.desk.moderation import watching
from modbot.desk.operations import upkeep
from modbot.desk.operations.pausing import paused_sources
from modbot.targets import Target
from tests.desk_support import DANA
from tests.platforms.discord.support import buttons, read, said


async def test_suspects_are_paged_filtered_and_opened(guild, scene):
    assert "No case matches" in await guild.ask("suspects")
    for account in range(500, 512):
        await scene.feeder(account)
    await scene.sight("spam_bot")

    first = await guild.run("suspects", source="dota", search="dota:5", order="strongest")
    before = said(first)
    assert "12 open cases" in before and before.count("`dota:5") == 10
    await guild.dana.click(first.response, label="Next")
    after = read(first.response)
    assert "12 open cases" in after and after.count("`dota:5") == 2

    (case,) = [case for case in await scene.cases() if case.source == "x"]
    listed = await guild.run("suspects", kind=case.kind, status="all")
    opened = await guild.dana.select(listed.response, [str(case.case_id)])
    assert "`x:spam_bot`" in said(opened) and "Confirm" in buttons(opened.response)


async def test_a_batch_is_labelled_and_undone_as_one(guild, scene):
    await scene.feeder(7)
    await scene.feeder(8)
    answer = await guild.ask("label", subjects="dota:7, dota: 8", verdict="dismissed", note="lag")
    assert answer == "dota:7: Not abuse\ndota:8: Not abuse"
    assert "decided Not abuse “lag”" in await guild.ask("case", subject="dota:8")
    assert "`dota:7` **dana**" in await guild.ask("log")
    await guild.run("undo")
    assert await scene.subjects() == ["dota:7", "dota:8"]

    await guild.run("label", subjects="dota:7", verdict="confirmed")
    assert "dota, Feeding: 100% (1 of 1)" in await guild.ask("status")
    await guild.eli.slash(guild.channel, "undo", subject="dota:7")
    assert await scene.subjects("confirmed") == []


async def test_a_batch_with_one_mistake_changes_nothing(guild, scene):
    await scene.feeder(7)
    answer = await guild.ask("label", subjects="dota:7 ring:99", verdict="confirmed")
    assert "Nothing is stored about ring:99" in answer
    assert await scene.subjects() == ["dota:7"]
    assert "1,000 characters" in await guild.ask("note", subject="dota:7", text="x" * 6000)
    assert "Nothing is stored" in await guild.ask("case", subject="dota:99")


async def test_snooze(guild, scene):
    await scene.feeder(7)
    assert "snoozed for 3 hours" in await guild.ask("snooze", subject="dota:7", hours=3)


async def test_alerts_name_a_watched_member_without_a_ping(guild, scene, desk):
    member = guild.join("kim", nick="@everyone **Kim**")
    await guild.run("watch", accounts="dota:7 dota:8", member=member)
    await scene.feeder(7)
    alert = await guild.deliver()
    assert member.mention in alert.content and "@everyone" not in alert.content
    sent = [request.json for request in guild.env.http_requests if "/channels/" in request.path]
    assert [body["allowed_mentions"] for body in sent if body] == [{"parse": []}]

    assert "2 accounts watched" in await guild.ask("watchlist")
    await guild.run("unwatch", account="dota:8")
    assert "dota:7: no longer watched" in await guild.ask("unwatch", member=member)
    assert await desk.read(watching.watched) == []
    assert "not watched" in await guild.ask("unwatch", account="dota:7")


async def test_a_long_watch_list_comes_as_a_file(guild, desk):
    requests = [watching.Request(Target("dota", str(n)), f"Player {n}") for n in range(1, 401)]
    await desk.write(watching.watch, DANA, requests)
    (file,) = (await guild.run("watchlist")).response.attachments
    assert len((await file.read()).splitlines()) == 400


async def test_autocomplete_finds_cases_and_watches_by_member_name(guild, scene):
    await guild.run("watch", accounts="dota:7", member=guild.member)
    await scene.feeder(7)
    await scene.feeder(8)
    for command, option in (("case", "subject"), ("unwatch", "account")):
        choices = await guild.dana.autocomplete(guild.channel, command, option, "SAM")
        assert [choice["value"] for choice in choices] == ["dota:7"]
    assert len(await guild.dana.autocomplete(guild.channel, "case", "subject", "")) == 2


async def test_tune_previews_then_saves_then_undoes(guild, scene, desk):
    await scene.feeder(7)
    assert buttons((await guild.run("tune")).response) == []
    preview = await guild.run("tune", cutoff="10^-900")
    assert "1 leave" in said(preview) and "`dota:7`" in said(preview)
    assert (await desk.read(lambda tx: tx.tuning)).cutoff == -100

    await guild.dana.click(preview.response, label="Save")
    assert "Saved: cutoff 1e-900" in read(preview.response)
    assert buttons(preview.response) == [] and await scene.subjects() == []
    await guild.run("tune", undo=True)
    assert await scene.subjects() == ["dota:7"]


async def test_tune_by_precision_and_its_refusals(guild):
    assert "public research sets" in await guild.ask("tune", precision=50.0)
    assert "is not a cutoff" in await guild.ask("tune", cutoff="soon")
    assert "must lie between" in await guild.ask("tune", bots_cost=0.0)
    assert "only one" in await guild.ask("tune", bots_cost=2.0, precision=90.0)


async def test_pause_holds_alerts_until_resume(guild, scene, desk):
    await guild.run("pause")
    await scene.feeder(7)
    assert await guild.deliver() is None
    assert "paused: dota\n" in await guild.ask("status")
    await guild.run("resume", source="dota")
    assert await desk.read(paused_sources) == {"discord", "reddit", "x"}
    await upkeep.keep_up(desk)
    assert "dota:7" in read(await guild.deliver())


async def test_forget_asks_first_and_deletes_the_alert(guild, scene):
    await scene.feeder(7)
    await guild.deliver()
    question = await guild.run("forget", account="dota:7")
    assert await scene.subjects() == ["dota:7"]
    await guild.dana.click(question.response, label="Forget")
    assert "Forgotten" in read(question.response)
    assert await scene.subjects() == [] and await guild.deliver() is None
    assert "not an account" in await guild.ask("forget", account="ring:1")


async def test_no_list_of_choices_is_longer_than_discord_allows(guild):
    tree = guild.env.bot.tree
    options = [o for each in tree.get_commands() for o in each.to_dict(tree).get("options", ())]
    assert max(len(option.get("choices", ())) for option in options) <= 25
    assert "no kind of case" in await guild.ask("suspects", kind="nonsense")
