"""No rule can be switched off unnoticed. Each `*_examples.py` here maps names to `EXAMPLES`."""

from importlib import import_module
from pathlib import Path

import pytest

from benchmarks.ablation import all_rules
from modbot.detectors.rules import switched_off

NAMES = [rule.name for rule in all_rules()]
EXAMPLES = {
    name: example
    for path in sorted(Path(__file__).parent.glob("*_examples.py"))
    for name, example in import_module(f"tests.rules.{path.stem}").EXAMPLES.items()
}


def test_the_rules_and_their_examples_match():
    assert sorted(EXAMPLES) == sorted(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_rule_fires_and_changes_the_decision(name):
    outcome = EXAMPLES[name].fires()
    with switched_off(name):
        without = EXAMPLES[name].fires()
    assert name in outcome.rules
    assert name not in without.rules
    assert outcome.decision != without.decision


@pytest.mark.parametrize("name", NAMES)
def test_a_rule_spares_a_like_case(name):
    assert name not in EXAMPLES[name].spares().rules
