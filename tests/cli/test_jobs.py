"""The command line shows, and changes, only what was asked for."""

import re

import pytest

from modbot.desk.operations import health, status
from tests.cli_support import write_config

PROTECT_ONLY = '[discord]\ntoken = "a-token-here"\nchannel = 5\nprotect = true'
OTHER_JOBS = re.compile(r"(?i)match|cutoff|dota|league|baseline|bots_cost|steam")


def test_a_community_that_only_protects_its_server_meets_no_other_job(cli, home):
    assert "league" in cli("--help") and "cutoff" in cli("status")
    write_config(home, PROTECT_ONLY)
    for command in ("--help", "status", "tune", "tune --level eager", "models", "pause", "resume"):
        assert not OTHER_JOBS.search(cli(*command.split())), command
    assert not OTHER_JOBS.search(cli("doctor", status=1))
    assert cli("watch") == "Nobody is watched.\n"


async def test_status_gives_a_line_only_to_a_job_that_needs_a_look(desk):
    await desk.write(status.heartbeat)
    for name, lag in (("deleting", None), ("reading", None), ("feed", 600)):
        await desk.write(health.succeeded, name, lag)
    await desk.write(health.failed, "posting", "No access.")
    lines = dict(status.status_lines(await desk.read(status.status)))
    assert lines["Working"] == "deleting, reading"
    assert "10 minutes behind" in lines["feed"] and "No access." in lines["posting"]


@pytest.mark.parametrize(("platform", "other"), [("reddit", "x"), ("x", "reddit")])
@pytest.mark.parametrize("change", ["--bots-cost 0.5", "--level careful", "--precision 99"])
def test_tuning_one_platform_reports_and_changes_that_one(cli, platform, other, change):
    before = cli.rows("status")[0]["tuning"]
    (row,) = cli.rows("tune", "--platform", platform, *change.split(), "--apply")
    assert [effect["source"] for effect in row["effects"]] == [platform]
    after = cli.rows("status")[0]["tuning"]
    assert list(after["bots_costs"]) == [platform] and after | {"bots_costs": {}} == before
    assert f"({platform} " in cli.rows("export", "history")[-1]["detail"].lower()
    assert re.findall(r"(?m)^(\w+): \d", cli("tune", "--platform", other)) == [other]
    cli("tune", "--undo")
    assert cli.rows("status")[0]["tuning"] == before


@pytest.mark.parametrize("change", ["--cutoff -90", "--scam-points 2", "--undo"])
def test_a_platform_is_refused_with_a_change_that_would_reach_others(cli, change):
    assert "platform" in cli("tune", "--platform", "reddit", *change.split(), "--apply", status=1)
    assert cli.rows("export", "history") == []
