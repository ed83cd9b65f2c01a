"""Any mix of intake, renames, verdicts, undo, tuning, forgetting, clock jumps and restores."""

import sqlite3
from contextlib import closing, suppress
from functools import partial

from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule

from modbot.desk.cases.accusations import assess
from modbot.desk.cases.reconciling import is_exempt
from modbot.desk.core import Transaction
from modbot.desk.moderation import forgetting, labels
from modbot.desk.operations import upkeep
from modbot.desk.tuning import limits
from modbot.errors import ModbotError
from modbot.store import subjects
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk.machine import SETTINGS, HomeMachine
from tests.desk_support import DANA

PLAYERS, PEOPLE = st.sampled_from([1, 2, 3, 4]), st.sampled_from(["ana", "bea"])
SUFFIXES = st.sampled_from(["", "_2"])
TARGETS = st.one_of(
    PLAYERS.map(lambda player: Target("dota", str(player))),
    st.builds(lambda name, suffix: Target("x", name + suffix), PEOPLE, SUFFIXES),
    st.just(Target("ring", "1")),
)
VERDICTS = (
    "SELECT subjects.source, prefix || ':' || name, verdict FROM cases"
    " JOIN subjects ON subjects.id = subject_id WHERE verdict IS NOT NULL"
)


def derived_afresh(tx: Transaction):
    """The open cases that the evidence calls for, worked out without the stored standings."""
    decided = dict(tx.db.execute("SELECT subject_id, status FROM cases WHERE verdict IS NOT NULL"))
    accused = {}
    for subject in subjects.accounts(tx.db):
        found = None if is_exempt(tx, subject) else assess(tx, subject)
        if found and found.tipping < tx.tuning.limit(subject.source):
            accused[subject.id] = (subject, found.summary)
    expected = {}
    for subject, summary in accused.values():
        mates = [other for other, _ in accused.values() if other.ring_id == subject.ring_id]
        if subject.ring_id and (len(mates) > 1 or decided.get(subject.ring_id) == "confirmed"):
            expected[subject.ring_id] = None
        else:
            expected[subject.id] = summary
    return {id_: text for id_, text in expected.items() if decided.get(id_) != "confirmed"}


def open_cases(tx: Transaction):
    rows = tx.db.execute(
        "SELECT subject_id, iif(prefix = 'ring', NULL, summary) FROM cases"
        " JOIN subjects ON subjects.id = subject_id WHERE status = 'open'"
    )
    return dict(rows)


class Community(HomeMachine):
    def __init__(self):
        super().__init__()
        # By person: for a name on X, the part before any suffix.
        self.forgotten = set()
        self.forgotten_names = set()

    def verdicts(self):
        return self.run(self.scene.sql(VERDICTS))

    def without_a_person(self, event, may_reopen=False):
        """Only new matches may reopen a dismissal, which cleared just the evidence before them."""
        before = self.verdicts()
        self.run(event)
        after = self.verdicts()
        assert len(after) <= len(before)
        for source, subject, verdict in before:
            if source == "dota" and not (may_reopen and verdict == "dismissed"):
                assert (source, subject, verdict) in after
            elif source == "x" and subject[2:5] not in self.forgotten:
                # Two names of one person merge, and the later verdict holds.
                own = partial(filter, lambda row, person=subject[:5]: row[1].startswith(person))
                left = {row[2] for row in own(after)}
                assert left and left <= {row[2] for row in own(before)}

    @rule(player=PLAYERS, severity=st.sampled_from([0.1, 0.8]), times=st.integers(1, 3))
    def feed(self, player, severity, times):
        self.without_a_person(self.scene.feeder(player, times, severity=severity), may_reopen=True)

    @rule(players=st.lists(PLAYERS, min_size=2, unique=True))
    def farm_together(self, players):
        self.without_a_person(self.scene.ring(players), may_reopen=True)

    @rule(
        name=PEOPLE, suffix=SUFFIXES, label=st.sampled_from(["bot", "human"]), sighted=st.booleans()
    )
    def see(self, name, suffix, label, sighted):
        if Target("x", name + suffix) in self.forgotten_names:
            self.forgotten.add(name)
        self.without_a_person(self.scene.sight(name, "x", label, name + suffix, sighted=sighted))

    @rule(named=TARGETS, verdict=st.sampled_from(["confirmed", "dismissed"]))
    def label(self, named, verdict):
        with suppress(ModbotError):
            self.run(self.desk.write(labels.label, DANA, [named], verdict))
            assert (str(named), verdict) in [row[1:] for row in self.verdicts()]

    @rule()
    def undo(self):
        with suppress(ModbotError):
            self.run(self.desk.write(labels.undo_last, DANA))

    @rule(cutoff=st.sampled_from([-95, -100, -130, -400]), cost=st.sampled_from([1e-4, 1, 1e4]))
    def tune(self, cutoff, cost):
        self.without_a_person(
            limits.apply(self.desk, DANA, cutoff=cutoff, bots_cost=cost), may_reopen=True
        )

    @rule(named=TARGETS.filter(lambda each: each.is_account))
    def forget(self, named):
        stored = self.run(self.desk.read(lambda tx: subjects.find(tx.db, named)))
        self.run(forgetting.forget(self.desk, DANA, named))
        if stored and not stored.key.startswith("@"):
            self.forgotten.add(named.name[:3])
        self.forgotten_names.add(named)

    @rule(seconds=st.sampled_from([2 * HOUR, 3 * DAY, 20 * DAY, 90 * DAY, -3 * DAY, -90 * DAY]))
    def jump(self, seconds):
        self.clock.now += seconds
        self.without_a_person(upkeep.keep_up(self.desk), may_reopen=True)

    @rule()
    def back_up(self):
        self.save_backup()

    @precondition(lambda self: self.backup)
    @rule()
    def restore(self):
        self.restore_backup()
        with closing(sqlite3.connect(self.backup)) as saved:
            assert set(self.verdicts()) <= set(saved.execute(VERDICTS))

    @invariant()
    def nobody_forgotten_returns(self):
        stored = self.run(self.desk.read(lambda tx: subjects.accounts(tx.db)))
        with_ids = {each.name[:3] for each in stored if not each.key.startswith("@")}
        assert not with_ids & self.forgotten
        assert not {each.target for each in stored} & self.forgotten_names

    @invariant()
    def cases_are_those_of_the_evidence(self):
        assert self.run(self.desk.read(open_cases)) == self.run(self.desk.read(derived_afresh))


TestCommunity = Community.TestCase
TestCommunity.settings = SETTINGS
