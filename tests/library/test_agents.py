import pytest

import regardless as rg
from regardless import agents, worlds

MAZE = worlds.swamp_grid(["S..#...", ".#.#.#.", ".#...#G"])


def test_table_driven():
    table = {(1,): "Suck", (1, 5): "Right", (1, 5, 6): "Suck"}
    agent = agents.TableDriven(table)
    assert agents.run(worlds.vacuum(), agent) == agents.run(worlds.vacuum(), agent)
    assert agents.run(worlds.vacuum(), agent) == (
        [1, 5, 6, 8],
        ["Suck", "Right", "Suck"],
        3,
        -3,
        True,
    )


def test_reflex_with_a_performance_measure():
    world = worlds.vacuum()
    agent = agents.Reflex(lambda seen: "Suck" if seen[1] == "Dirty" else ["Right", "Left"][seen[0]])

    def clean_squares(state, action, outcome):
        return 2 - len(world.describe(outcome)[1])

    episode = agents.run(world, agent, percept=world.percept, performance=clean_squares, steps=10)
    assert (episode.score, episode.reached_goal) == (1 + 1 + 2 * 8, True)


def test_model_based_tracks_its_belief():
    world = worlds.vacuum()
    problem = rg.partially_observable(world, world.percept, initial=[1, 3])
    agent = agents.ModelBased(problem.initial, problem.track, rg.strong(problem).policy)
    episode = agents.run(problem, agent, nature=agents.ScriptedNature([3]))
    assert episode.reached_goal and agent.state == {episode.states[-1]}


def test_goal_based_replans_when_surprised():
    agent = agents.GoalBased(worlds.vacuum(3), rg.breadth_first)
    world = worlds.erratic_vacuum(3)
    episode = agents.run(world, agent, nature=agents.ScriptedNature([world.state(0, [2])]))
    assert episode.reached_goal and len(agent.plans) == 2


def test_goal_based_goes_back_to_the_desk():
    problem = worlds.hotel_key(hidden=True)
    picks = [("door", "wrong"), ("door", "right"), ("room", "right")]
    episode = agents.run(problem, agents.GoalBased(problem), nature=agents.ScriptedNature(picks))
    assert episode.actions == "Swipe GoToDesk NewCard GoToDoor Swipe Swipe".split()


def test_utility_based_weighs_risk():
    bets = rg.Problem.from_table({0: {"safe": [3], "bet": [1, 9]}}, 0, goals=[1, 3, 9])
    assert agents.UtilityBased(bets, float)(0) == "bet"
    assert agents.UtilityBased(bets, float, combine=min)(0) == "safe"


def test_an_adversary_holds_a_plan_to_its_worst_case_and_breaks_a_retry():
    for world, steps in ((worlds.erratic_vacuum(4), 7), (worlds.slippery_vacuum(), 50)):
        agent = agents.Reflex(rg.solve(world, optimal=True).policy)
        episode = agents.run(world, agent, nature=agents.AdversarialNature(world), steps=50)
        assert (len(episode.actions), episode.reached_goal) == (steps, steps < 50)


def test_a_seed_repeats():
    world = worlds.slippery_vacuum(5)
    runs = [
        agents.run(world, agents.GoalBased(world), nature=agents.RandomNature(s)) for s in (1, 1, 2)
    ]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize("world", [worlds.erratic_vacuum(3), worlds.slippery_vacuum(3), MAZE])
def test_learning_meets_only_real_outcomes_and_reaches_the_goal(world):
    agent = agents.Learning(world)
    for seed in range(10):
        assert agents.run(world, agent, nature=agents.RandomNature(seed)).reached_goal
    for state, row in agent.outcomes.items():
        assert all(set(met) <= set(world.results(state, action)) for action, met in row.items())


def test_online_depth_first_finds_a_goal_or_stops():
    assert agents.run(MAZE, agents.OnlineDepthFirst(MAZE)).reached_goal
    walled = worlds.swamp_grid(["S..#G", "...#."])
    episode = agents.run(walled, agents.OnlineDepthFirst(walled))
    assert not episode.reached_goal and len(set(episode.states)) == 6
    assert len(episode.actions) <= 2 * 14


def test_lrta_star_learns_a_cheapest_path():
    grid = worlds.swamp_grid(["S~~G", ".#..", "...."])
    agent = agents.LrtaStar(grid, grid.heuristic)
    costs = [agents.run(grid, agent).cost for _ in range(20)]
    assert costs[0] > costs[-1] == rg.uniform_cost(grid).cost


def test_a_bad_action_or_pick_is_named():
    world = worlds.erratic_vacuum()
    with pytest.raises(rg.BadProblem, match="'Jump'"):
        agents.run(world, lambda state: "Jump")
    with pytest.raises(rg.BadProblem, match="picked 4"):
        agents.run(world, lambda state: "Suck", nature=agents.ScriptedNature([4]))
