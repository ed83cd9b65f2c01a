import re

from tests.cli.test_jobs import OTHER_JOBS
from tests.platforms.discord.protection.support import PHISHING


async def test_status_of_a_protected_server_is_short_and_names_no_other_job(bot):
    await bot.start()
    bot.burst(text=PHISHING)
    await bot.click("Confirm")
    await bot.settle()
    said = await bot.ask("status")
    assert not OTHER_JOBS.search(said)
    assert len(re.findall(r"\*\*[\w ]+:\*\*", said)) <= 7
