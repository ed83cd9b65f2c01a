from modbot.detectors.accounts.detector import judge
from modbot.detectors.accounts.result import Policy
from modbot.detectors.accounts.review import review_order
from tests.detectors.accounts.support import bundled, crowd

POOL = judge(bundled(), crowd(80, posts=0), Policy())


def queue(pool, count, seed=0):
    return review_order([result.weight for result in pool], Policy(), count, seed)


def test_a_quarter_of_the_queue_is_random_unflagged_traffic():
    sampled = [POOL[index].verdict for index, why in queue(POOL, 40) if why == "random"]
    assert sampled == ["human"] * 10


def test_doubtful_accounts_come_before_certain_ones():
    doubt = {index: abs(POOL[index].weight - 1) for index, _ in queue(POOL, 80)}
    informative = [doubt[index] for index, why in queue(POOL, 80) if why == "informative"]
    assert sum(informative[:15]) < sum(informative[-15:])


def test_a_seed_fixes_the_order_and_nobody_appears_twice():
    assert queue(POOL, 20) == queue(POOL, 20) != queue(POOL, 20, seed=1)
    assert sorted(index for index, _ in queue(POOL, 999)) == list(range(80))


def test_empty_and_uniform_pools():
    assert queue([], 5) == []
    assert sorted(queue([POOL[-1]] * 5, 9)) == [(index, "informative") for index in range(5)]
