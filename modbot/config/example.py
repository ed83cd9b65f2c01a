"""The example config, written from the schema so that the two cannot differ."""

import json
from itertools import groupby

from modbot.config.keys import Layout

_HEADER = """\
# modbot's config, with every default. Remove the # before a key to change it.
# `modbot init` writes this file as config.toml in MODBOT_HOME; `modbot doctor` tests it.
"""


def example_config(layout: Layout) -> str:
    lines = [_HEADER]
    for section, keys in groupby(layout.keys, lambda key: key.section):
        lines.append(f"[{section}]")
        for (about, variable), alike in groupby(keys, lambda key: (key.description, key.variable)):
            lines.append(f"## {about}" + (f" Or set {variable}." if variable else ""))
            lines += [f"# {key.name} = {json.dumps(key.default)}" for key in alike]
        lines.append("")
    return "\n".join(lines)
