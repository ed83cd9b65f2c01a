import pytest

from modbot.cli.interview import Interview
from modbot.home import Home
from modbot.platforms.reddit.description import PLATFORM


@pytest.mark.parametrize("answer", [True, False])
def test_init_asks_whether_verdicts_alert(tmp_path, monkeypatch, answer):
    monkeypatch.setattr("typer.prompt", lambda *_, **__: "")
    monkeypatch.setattr("typer.confirm", lambda *_: answer)
    interview = Interview(Home(tmp_path))
    PLATFORM.ask_keys(interview, wanted=True)
    assert interview.has("reddit.alert_on_verdicts") is answer
