"""What each rule is worth on real data. A module for each detector passes its sets to `ablate`."""

import pkgutil
from importlib import import_module

import modbot.detectors
from modbot.detectors.rules import RULES, switched_off


def all_rules():
    for module in pkgutil.walk_packages(modbot.detectors.__path__, "modbot.detectors."):
        import_module(module.name)
    return sorted(RULES.values(), key=lambda rule: (rule.detector, rule.name))


def ablate(detector, sets):
    """Print how many decisions change with each rule off.

    `sets` maps a set's name to a function that judges it afresh and gives a decision per record.
    """
    usual = {name: decide() for name, decide in sets.items()}
    print("| Rule |", *(f"{name} ({len(found):,}) |" for name, found in usual.items()))
    print("|---|" + "--:|" * len(sets))
    for rule in all_rules():
        if rule.detector == detector:
            with switched_off(rule.name):
                changed = [
                    sum(was != now for was, now in zip(usual[name], decide(), strict=True))
                    for name, decide in sets.items()
                ]
            print(f"| {rule.name} |", *(f"{count} |" for count in changed), flush=True)
