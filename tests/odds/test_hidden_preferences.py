from random import Random

import pytest
from seeds import seeds

import regardless as rg


def one_try(seed):
    """One of three tools may be tried, once. How well each works depends on a hidden fault."""
    rng, task = Random(seed), rg.Task()
    faults = task.predicates("f0 f1 f2 f3")
    tried, mended, hums = task.predicates("tried mended hums")
    chances = [[rng.choice([0, 0.25, 0.5, 1]) for _ in faults] for _ in range(3)]
    audible = rng.sample(range(4), rng.randint(0, 2))
    task.initially(rg.one_of(*faults))
    task.action("listen", effect=[rg.when(faults[n], hums) for n in audible], observes=hums)
    for tool, row in enumerate(chances):
        works = [rg.when(f, rg.maybe(mended, p)) for f, p in zip(faults, row, strict=True) if p]
        task.action(f"tool{tool}", requires=~tried, effect=[tried, *works])
    task.goal(tried)
    task.prefer(mended, name="mended")
    groups = audible, set(range(4)).difference(audible)
    return task, sum(max(sum(row[n] for n in group) for row in chances) for group in groups) / 4


def test_a_small_task_gets_the_highest_chance():
    for seed in seeds(12):
        task, best = one_try(seed)
        assert rg.solve(task).preferences["mended"] == pytest.approx(best), seed


def rooms(size, penalty=None):
    """Each room may be locked."""
    task = rg.Task()
    Room = task.type("room", [f"r{n}" for n in range(size)])
    (locked, clean), room = task.predicates("locked clean", Room), Room.variable("room")
    task.initially(rg.maybe(locked(each)) for each in Room)
    task.action("knock", room, observes=locked(room))
    task.action("sweep", room, requires=~locked(room), effect=clean(room))
    for each in Room:
        task.prefer(clean(each), penalty=penalty, name=f"tidy-{each}")
    return task


@pytest.mark.parametrize("size", [2, 11])
def test_each_part_is_served_where_it_can_be(size):
    plan = rg.solve(rooms(size))
    assert len(plan.steps) <= 3 * size
    assert list(plan.preferences.values()) == pytest.approx([0.5] * size, abs=0.05)


@pytest.mark.parametrize(("penalty", "expected"), [(2, 4), (10, 13)])
def test_a_weight_decides_whether_to_look(penalty, expected):
    assert rg.solve(rooms(2, penalty)).expected_cost == pytest.approx(expected)


def test_a_mishap_excuses_a_preference_in_a_large_task():
    task = rooms(11)
    held, broken = task.predicates("held broken")
    task.action("grasp", requires=~broken, effect=rg.one_of({held: 0.8, broken: 0.2}))
    task.prefer(held, name="vase")
    assert rg.solve(task).preferences["vase"] == pytest.approx(0.8, abs=0.05)


def test_an_optimum_that_turns_on_a_hidden_preference_is_refused_by_name():
    task = rg.Task()
    lucky, asked = task.predicates("lucky asked")
    task.initially(rg.maybe(lucky))
    task.action("ask", effect=asked)
    task.goal(asked)
    task.prefer(lucky, penalty=3)
    with pytest.raises(rg.BadProblem, match="the cost of a missed preference depends on"):
        rg.solve(task, "strong", optimal=True)
