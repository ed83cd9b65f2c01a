"""Any mix of scams, orders, verdicts, links, bars, forgetting and restores.

The machine plays the server. It keeps its own record of what moderators have decided, and refuses
any step that no standing decision calls for.
"""

from contextlib import suppress
from datetime import UTC, datetime

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule

from modbot.desk.core import Actor
from modbot.desk.intake.chat_files import scan_messages
from modbot.desk.league import bars, members
from modbot.desk.moderation import acting, forgetting, labels
from modbot.desk.operations import upkeep
from modbot.desk.reports.building import stored_report
from modbot.detectors.messages.record import ChatMessage
from modbot.errors import ModbotError
from modbot.store import subjects
from modbot.targets import Target
from modbot.units import DAY, HOUR
from tests.desk.machine import SETTINGS, HomeMachine
from tests.desk.test_forgetting_everything import SCAM, traces_in
from tests.desk_support import DANA

IDS = [str(412345678901234560 + number) for number in range(3)]
MEMBERS, PLAYERS = st.sampled_from(IDS), st.sampled_from(["70000001", "70000002"])
CASES = st.sampled_from([*(Target("discord", id_) for id_ in IDS), Target("ring", "1")])
KINDS = ("lift", "time out", "remove", "tell")


def name_of(member):
    return f"member_no{member[-1]}"


def covered_by(tx, target):
    subject = subjects.find(tx.db, target)
    ring = subjects.members(tx.db, subject.id) if subject else []
    return {member.key for member in ring} if target.prefix == "ring" else {target.name}


class Server(HomeMachine):
    def __init__(self):
        super().__init__()
        # Pairs of a kind of step and a member.
        self.ordered = set()
        # Those timed out in the server, and those of them whom a decision has since freed.
        self.timed_out, self.freed = set(), set()
        self.barred, self.barred_then = set(), set()
        # Those forgotten, until they come back by their own doing.
        self.gone = set()

    def write(self, action, *args):
        return self.run(self.desk.write(action, *args))

    def waiting(self, kind):
        steps = self.run(self.desk.read(acting.next_steps, "discord", 1000, [kind]))
        return {member for _, member, _ in steps}

    def take_back(self, people):
        self.ordered = {pair for pair in self.ordered if pair[1] not in people}
        self.freed |= people & self.timed_out

    @initialize(authors=st.sets(MEMBERS, min_size=1), is_done=st.booleans())
    def begin(self, authors, is_done):
        self.scam(authors)
        for kind in ("time out", "remove"):
            self.order(
                Target("ring", "1") if len(authors) > 1 else Target("discord", min(authors)), kind
            )
        assert len(self.ordered) == 2 * len(authors)
        self.back_up()
        if is_done:
            self.carry_out(100)

    @rule(authors=st.sets(MEMBERS, min_size=1))
    def scam(self, authors):
        self.clock.now += 60
        at = datetime.fromtimestamp(self.clock.now, UTC)
        posts = [
            ChatMessage(
                "discord",
                str(next(self.scene.ids)),
                SCAM,
                author=author,
                author_name=name_of(author),
                server="5",
                channel="1",
                created_at=at,
            )
            for author in sorted(authors)
        ]
        self.run(scan_messages(self.desk, posts, save=True))
        self.gone -= authors

    @rule(named=CASES, kind=st.sampled_from(["time out", "remove"]))
    def order(self, named, kind):
        def give(tx):
            report, subject = stored_report(tx, named), subjects.find(tx.db, named)
            if kind == "remove":
                acting.remove_posts(tx, DANA, subject)
            else:
                acting.time_out(tx, DANA, subject, DAY)
            assert report.status in ("open", "confirmed") or report.ring
            return {each.subject.partition(":")[2] for each in report.accounts}

        with suppress(ModbotError):
            accused = self.write(give)
            self.ordered |= {(kind, member) for member in accused}
            self.freed -= accused if kind == "time out" else set()

    @rule(most=st.sampled_from([1, 100]))
    def carry_out(self, most):
        while waiting := self.run(self.desk.read(acting.next_steps, "discord", most, KINDS)):
            for step, member, _ in waiting:
                if step.kind == "lift":
                    self.timed_out.discard(member)
                elif step.kind == "time out" and step.until > self.clock.now:
                    self.timed_out.add(member)
            self.write(acting.finish_steps, [step for step, _, _ in waiting])
            if most == 1:
                return

    @rule(named=CASES, verdict=st.sampled_from(["confirmed", "dismissed", "recovered"]))
    def label(self, named, verdict):
        with suppress(ModbotError):
            people = self.run(self.desk.read(covered_by, named))
            self.write(labels.label, DANA, [named], verdict)
            self.take_back(set() if verdict == "confirmed" else people)

    @rule(named=CASES)
    def undo(self, named):
        with suppress(ModbotError):
            people = self.run(self.desk.read(covered_by, named))
            self.write(labels.undo, DANA, named)
            self.take_back(people)

    @rule(member=MEMBERS, player=PLAYERS)
    def link(self, member, player):
        name, accounts = name_of(member), [Target("dota", player)]
        with suppress(ModbotError):
            self.write(members.link, Actor(name, "discord"), int(member), name, accounts)
            self.gone.discard(member)

    @rule(player=PLAYERS, witness=MEMBERS, lift=st.booleans())
    def bar(self, player, witness, lift):
        with suppress(ModbotError):
            if lift:
                self.write(bars.unbar, DANA, Target("dota", player))
                self.barred.remove(player)
            else:
                self.write(bars.bar, DANA, Target("dota", player), f"seen by <@{witness}>")
                self.barred.add(player)
                self.gone.discard(witness)

    @rule(person=MEMBERS | PLAYERS)
    def forget(self, person):
        self.run(
            forgetting.forget(
                self.desk, DANA, Target("discord" if person in IDS else "dota", person)
            )
        )
        self.take_back({person})
        self.barred.discard(person)
        self.barred_then.discard(person)
        self.gone.add(person)

    @rule(seconds=st.sampled_from([HOUR, 40 * DAY]))
    def wait(self, seconds):
        self.clock.now += seconds
        self.run(upkeep.keep_up(self.desk))
        self.timed_out = set() if seconds > DAY else self.timed_out

    @rule()
    def back_up(self):
        self.save_backup()
        self.barred_then = set(self.barred)

    @rule()
    def restore(self):
        self.restore_backup()
        # The backup knows nothing of later time-outs, which run out by themselves.
        self.ordered, self.timed_out, self.barred = set(), set(), set(self.barred_then)
        assert not any(map(self.waiting, KINDS))

    @invariant()
    def no_step_waits_without_a_standing_decision(self):
        for kind in ("time out", "remove"):
            assert {(kind, member) for member in self.waiting(kind)} <= self.ordered

    @invariant()
    def whoever_was_freed_is_let_go(self):
        assert self.timed_out & self.freed <= self.waiting("lift")

    @invariant()
    def bars_are_those_given(self):
        stored = self.run(self.scene.sql("SELECT name FROM bars JOIN subjects ON id = subject_id"))
        assert {name for (name,) in stored} == self.barred

    @invariant()
    def the_forgotten_leave_only_a_time_out_to_lift(self):
        traces = [*self.gone, *map(name_of, self.gone.intersection(IDS))]
        assert {table for table, _ in self.run(self.desk.read(traces_in, traces))} <= {"actions"}


TestServer = Server.TestCase
TestServer.settings = settings(SETTINGS, stateful_step_count=20)
