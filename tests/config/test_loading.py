import re

import pytest

from modbot.config.example import example_config
from modbot.config.keys import hide_secrets
from modbot.config.loading import load_config
from modbot.errors import ModbotError
from modbot.platforms.discord.settings import DiscordSettings
from modbot.platforms.dota.settings import DotaSettings
from modbot.platforms.registry import default_config, layout


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "config.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "config.toml", layout())

    return load


def test_no_file_gives_the_defaults(tmp_path):
    assert load_config(tmp_path / "absent.toml", layout()) == default_config()


def test_the_example_states_the_true_defaults(load):
    assert load(re.sub(r"(?m)^# (\w+ = )", r"\1", example_config(layout()))) == default_config()


def test_as_a_windows_editor_saves_it(load):
    config = load('[Dota]\r\nSteam-Key = " abc "\r\ncutoff = 1e-120\r\n', "utf-8-sig")
    assert (config.of(DotaSettings).steam_key, config.of(DotaSettings).cutoff) == ("abc", 1e-120)


def test_utf16_is_named(load):
    with pytest.raises(ModbotError, match="again as UTF-8"):
        load("[dota]\n", "utf-16")


def test_the_environment_outranks_the_file(load, monkeypatch):
    monkeypatch.setenv("MODBOT_STEAM_KEY", "from-environment\n")
    assert load('[dota]\nsteam_key = "from-file"').of(DotaSettings).steam_key == "from-environment"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[dota]\ncutof = -100", "dota.cutof. Did you mean cutoff"),
        ("[dota]\nbots_cost = 1", r"belongs under \[accounts\]"),
        ("cutoff = -100", r"belongs under \[dota\]"),
        ("[discrod]", "Did you mean discord"),
        ('[dota]\ncutoff = "tiny"', "dota.cutoff.*1e-100"),
        ("[accounts]\nbase_rate = 10", "accounts.base_rate: .* < 1"),
        ('[endpoints]\nsteam = "localhost"', "endpoints.steam: .*starts with https://"),
        ("[dota]\nsteam_key = “abc”", "line 2.*straight quotes"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * 2_000_000, "larger than 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_config_names_the_key_and_the_fix(load, text, message):
    with pytest.raises(ModbotError, match=message):
        load(text)


def test_secrets_stay_out_of_errors_and_reprs(load):
    with pytest.raises(ModbotError) as caught:
        load('[discord]\nwebhook = "hunter2-secret"')
    assert "discord.webhook" in str(caught.value)
    assert "hunter2" not in str(caught.value)
    config = load('[discord]\nwebhook = "https://host/api/webhooks/1/hunter2-secret"')
    assert "hunter2" not in repr(config) + repr(config.of(DiscordSettings))
    assert (
        hide_secrets(config, "POST /v10/webhooks/1/hunter2-secret")
        == "POST /v10/webhooks/1/[secret]"
    )


def test_a_source_has_a_channel_key_of_its_own(load):
    assert load("[discord]\nx_channel = 5").of(DiscordSettings).channels == {"x": 5}
    with pytest.raises(ModbotError, match="watched_only: dotaa is none of dota, x"):
        load('[discord]\nwatched_only = ["dotaa"]')
