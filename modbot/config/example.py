"""The example config, written from the schema so that the two cannot differ."""

import json
from itertools import groupby

from modbot.config.keys import all_keys

_HEADER = """\
# modbot's config, with every default. Remove the # before a key to change it.
# `modbot init` writes this file as config.toml in MODBOT_HOME; `modbot doctor` tests it.
"""


def example_config() -> str:
    lines = [_HEADER]
    for section, keys in groupby(all_keys(), lambda key: key.section):
        lines.append(f"[{section}]")
        for key in keys:
            if key.description:
                variable = f" Or set {key.variable}." if key.variable else ""
                lines.append(f"## {key.description}{variable}")
            lines.append(f"# {key.name} = {json.dumps(key.default)}")
        lines.append("")
    return "\n".join(lines)
