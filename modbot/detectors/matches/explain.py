"""Names the kind of an odd match, its culprits, and the reasons beside the usual values."""

import math

from modbot.detectors.heroes import HEROES
from modbot.detectors.matches import measures as m
from modbot.detectors.matches.oddities import SENTENCES
from modbot.detectors.matches.record import Match
from modbot.detectors.matches.result import DEFAULT_CUTOFF, POINTS_PER_SPREAD, Kind, MatchResult
from modbot.detectors.matches.scoring import KINDS, Scored
from modbot.detectors.matches.table import (
    ASSISTS,
    DEATHS,
    FIELDS,
    GOLD,
    KILLS,
    LAST_HITS,
    LEAVER,
    LOSERS,
    SLOTS,
    WINNERS,
    XP,
)

BLATANT_SCORE = -125.0
# However loose the cutoff, or whatever classic says, nobody is blamed for less than this.
WEAKEST_BLAME = -88.0
MARATHON_MINUTES = 60
_TEAMS = ("winners", "losers")


def explain(result: MatchResult, match: Match, scored: Scored, row: int, off: bool) -> None:
    """Fills in the result's kind, culprits, reasons and marks."""
    story = _Story(match, scored, row)
    scores = dict(zip(KINDS, scored.by_kind[:, row].tolist(), strict=True))
    result.kind = kind = _kind(scores, story.minutes, bool(story.strange))
    if kind == "feeder":
        result.culprits = story.feeders()
    elif kind in ("funnel", "stomp", "idle"):
        {"funnel": story.funnel, "stomp": story.stomp, "idle": story.idle}[kind]()
        result.culprits = tuple(SLOTS)
        result.blatant = scores[kind] < BLATANT_SCORE
    else:
        story.oddities(kind)
        if result.score == result.log10_density:
            story.reasons.append(f"Its classic density is 1e{result.score:.0f}; 1e-70 is usual.")
    excuse = f" while modbot is learning what is usual in {result.mode} matches" if off else ""
    if result.culprits and scored.table.private[row] and story.unplayed(kind):
        excuse = ": this private lobby was opened and left, which earns nothing"
    if excuse:
        result.culprits, result.blatant = (), False
        story.reasons.append(f"Nobody is blamed{excuse}.")
    result.reasons, result.marks = tuple(story.reasons), tuple(story.marks)


def _kind(scores: dict[Kind, float], minutes: float, strange: bool) -> Kind:
    lowest = min(scores.values())
    for kind, score in scores.items():
        if kind != "unusual" and (score < DEFAULT_CUTOFF or score == lowest < WEAKEST_BLAME):
            return kind
    return "marathon" if minutes >= MARATHON_MINUTES and not strange else "unusual"


def _count(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


class _Story:
    """Collects the sentences about one match, and the scoreboard cells that they point at."""

    def __init__(self, match: Match, scored: Scored, row: int) -> None:
        self.match, self.scored, self.row = match, scored, row
        self.stats: list[list[list[float]]] = scored.table.stats[..., row].tolist()
        self.scores: list[float] = scored.by_measure[:, row].tolist()
        self.minutes = float(scored.table.minutes[row])
        short = self.minutes < 1
        self.length = (
            _count(60 * self.minutes, "second") if short else _count(self.minutes, "minute")
        )
        self.baseline = scored.baselines[scored.table.modes[row]]
        self.usual_deaths = self.baseline.mean[m.FIGHTING] ** 2 * self.minutes
        self.strange = [SENTENCES[at] for at in (scored.strangeness[:, row] > 1).nonzero()[0]]
        self.reasons: list[str] = []
        self.marks: list[tuple[int, str]] = []

    def unplayed(self, kind: Kind) -> bool:
        """Deaths in a lobby where nobody is playing spoil no one's game."""
        idle = self.scores[m.IDLENESS] < DEFAULT_CUTOFF or self.scores[m.FALLOW] < DEFAULT_CUTOFF
        return kind == "idle" or (kind == "feeder" and idle)

    def feeders(self) -> tuple[int, ...]:
        """The worst feeder, and any other who would be flagged alone and is not far behind."""
        feeding = self.scored.measured.feeding[..., self.row].tolist()
        deaths = self.stats[DEATHS]
        teams, players = self.scored.measured.suspects[..., self.row].nonzero()
        suspects = list(zip(teams.tolist(), players.tolist(), strict=True))
        worst, most = max((feeding[team][p], deaths[team][p]) for team, p in suspects)
        spare = max(0, DEFAULT_CUTOFF - self.scores[m.FEEDING]) / POINTS_PER_SPREAD
        bar = worst - spare * self.baseline.spread[m.FEEDING]
        feeders = [
            (t, p) for t, p in suspects if feeding[t][p] >= bar and deaths[t][p] >= 0.6 * most
        ]
        return tuple(sorted(self._feeder(team, player) for team, player in feeders))

    def _feeder(self, team: int, player: int) -> int:
        slot = self._died(team, player)
        kills, assists = (self.stats[field][team][player] for field in (KILLS, ASSISTS))
        others = (sum(self.stats[DEATHS][team]) - self.stats[DEATHS][team][player]) / 4
        self.reasons.append(
            f"That player had {_count(kills, 'kill')} and {_count(assists, 'assist')}; "
            f"their teammates averaged {_count(others, 'death')}."
        )
        if self.scored.table.abandoned[self.row]:
            who = "That player" if self.stats[LEAVER][team][player] > 1 else "Another player"
            self.reasons.append(f"{who} abandoned the game.")
        return slot

    def funnel(self) -> None:
        self._victim(WINNERS)
        self._victim(LOSERS)
        rest = sum(sum(team) - max(team) for team in self.stats[DEATHS])
        self.reasons.append(
            f"The other eight players died {_count(rest, 'time')} between them; "
            f"{0.8 * self.usual_deaths:.0f} is usual."
        )
        if self.scores[m.FALLOW] < WEAKEST_BLAME:
            self._last_hits()

    def stomp(self) -> None:
        won, lost = (sum(team) for team in self.stats[KILLS])
        self.reasons.append(f"The winners led by {won:.0f} kills to {lost:.0f} in {self.length}.")
        if self.minutes > math.exp(self.baseline.mean[m.LENGTH]):
            self.reasons.append("An honest game as one-sided as that is over much sooner.")
        self._mark(LOSERS, DEATHS)
        self._earned(LOSERS, GOLD)
        self._earned(LOSERS, XP)
        if self.scores[m.PASSIVITY] < self.scores[m.HELPLESSNESS]:
            won, lost = (sum(team) for team in self.stats[LAST_HITS])
            self.reasons.append(
                f"The losers made {_count(lost, 'last hit')} to the winners' {won:,.0f}."
            )

    def idle(self) -> None:
        self._fighting()
        if self.scores[m.IDLENESS] < WEAKEST_BLAME:
            self._earned(WINNERS, GOLD)
            self._earned(WINNERS, XP)
        if self.scores[m.FALLOW] < WEAKEST_BLAME:
            self._last_hits()

    def oddities(self, kind: Kind) -> None:
        deaths = self.stats[DEATHS]
        first, second = sorted(range(m.FEEDING + 1), key=self.scores.__getitem__)[:2]
        odd = [first, second] if self.scores[second] < WEAKEST_BLAME else [first]
        if self.strange:
            self.reasons += self.strange
            odd = [measure for measure in odd if self.scores[measure] < WEAKEST_BLAME]
        for measure in (m.LENGTH, m.FIGHTING) if kind == "marathon" else odd:
            if measure == m.LENGTH:
                usual = math.exp(self.baseline.mean[m.LENGTH])
                self.reasons.append(f"The match lasted {self.length}; {usual:.0f} is usual.")
            elif measure == m.FIGHTING:
                self._fighting()
            elif measure == m.FEEDING:
                self._victim(WINNERS if max(deaths[WINNERS]) > max(deaths[LOSERS]) else LOSERS)
            else:
                field, team = divmod(measure - m.WINNERS_GOLD, 2)
                self._earned(team, field)
        if self.scored.table.disrupted[self.row]:
            gone = sum(status > 0 for team in self.stats[LEAVER] for status in team)
            self.reasons.append(f"{gone} players disconnected, as when a server fails.")

    def _victim(self, team: int) -> None:
        deaths = self.stats[DEATHS][team]
        self._died(team, deaths.index(max(deaths)))

    def _died(self, team: int, player: int) -> int:
        slot = self.scored.table.slot(self.row, team, player)
        side = "Radiant" if slot < 128 else "Dire"
        hero = HEROES.get(next(p.hero_id or 0 for p in self.match.players if p.slot == slot))
        who = f"{hero} ({side})" if hero else f"{side} player {player + 1}"
        self.reasons.append(
            f"{who} died {self.stats[DEATHS][team][player]:.0f} times in {self.length}; "
            f"{self.usual_deaths / 10:.0f} is usual."
        )
        self.marks.append((slot, FIELDS[DEATHS]))
        return slot

    def _fighting(self) -> None:
        deaths = _count(sum(map(sum, self.stats[DEATHS])), "time")
        self.reasons.append(
            f"Heroes died {deaths} in {self.length}; {self.usual_deaths:.0f} is usual."
        )

    def _earned(self, team: int, field: int) -> None:
        usual = math.exp(self.baseline.mean[m.WINNERS_GOLD + 2 * field + team]) - m.PADDING
        self.reasons.append(
            f"The {_TEAMS[team]} averaged {sum(self.stats[field][team]) / 5:,.0f} "
            f"{'gold' if field == GOLD else 'experience'} a minute; {usual:,.0f} is usual."
        )
        self._mark(team, field)

    def _last_hits(self) -> None:
        usual = (math.exp(-self.baseline.mean[m.FALLOW]) - 2) * self.minutes
        made = _count(sum(self.stats[LAST_HITS][WINNERS]), "last hit")
        self.reasons.append(f"The winners made {made}; {usual:,.0f} is usual.")
        self._mark(WINNERS, LAST_HITS)

    def _mark(self, team: int, field: int) -> None:
        first = self.scored.table.slot(self.row, team, 0)
        self.marks += [(first + player, FIELDS[field]) for player in range(5)]
