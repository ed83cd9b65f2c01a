"""A baseline fitted on 2014 is fed 2015, then recent matches: clean, and with planted abuse."""

from random import Random

from benchmarks.matches import sets
from modbot.detectors.matches.detector import MatchDetector
from modbot.training.matches.bundle import fit_from_nothing
from modbot.training.matches.evaluation import ABUSE_KINDS, found_in, plant_in

PAGE = 100
SETTLING = 2000


def feed(detector, batch):
    pages = (batch[at : at + PAGE] for at in range(0, len(batch), PAGE))
    return [result for page in pages for result in detector.judge(page, learn=True)]


def rates(results):
    judged = [result for result in results if result.mode]
    classic = sum(result.log10_density < -100 for result in judged) / len(judged)
    flagged = sum(result.status == "flagged" for result in judged)
    return f"{sets.share(flagged, len(judged))}; classic {classic:.1%}"


def shuffled(*names):
    return Random(0).sample(sets.matches(*names), len(sets.matches(*names)))


def follow_the_years(start):
    print("Flagged, starting from 2014 alone (Turbo is a new mode)")
    detector = MatchDetector(start)
    results = feed(detector, sets.matches("ranked-2015"))
    print(f"  2015, first {SETTLING:,}:  {rates(results[:SETTLING])}")
    print(f"  2015, the rest:     {rates(results[SETTLING:])}")
    results = feed(detector, shuffled(*sets.RECENT))
    for mode in ("normal", "turbo"):
        print(f"  2024-26, {mode:11}{rates([r for r in results if r.mode == mode])}")
    print(f"  then professional:  {rates(feed(detector, sets.matches('pro-2018-2025')))}")


def feed_with_bots(start, bundled):
    print("Recall of synthetic abuse in 2024-26 matches, after feeding 2015 and then those thrice")
    recent = sets.hosts(sets.matches(*sets.RECENT), bundled)
    honest = sets.hosts(sets.matches("ranked-2015"), bundled) + Random(0).sample(
        recent * 3, len(recent) * 3
    )
    for abuse_share in (0, 0.1, 0.3):
        chance, detector = Random(1), MatchDetector(start)
        mixed = [
            plant_in(chance.choice(ABUSE_KINDS), [match], chance)[0]
            if chance.random() < abuse_share
            else match
            for match in honest
        ]
        feed(detector, mixed)
        found = {k: found_in(k, plant_in(k, recent, Random(2)), detector) for k in ABUSE_KINDS}
        recall = (f"{kind} {scores.shares_under(-100)[0]:.1%}" for kind, scores in found.items())
        print(f"  {abuse_share:4.0%} abuse in the feed:", *recall, sep="  ")


def main():
    start = fit_from_nothing(sets.matches("ranked-2014"))
    follow_the_years(start)
    feed_with_bots(start, sets.detector_without(0))


if __name__ == "__main__":
    main()
