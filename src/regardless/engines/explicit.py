"""The engine for problems written in Python: AND-OR search over their states, or beliefs."""

from regardless.engines.belief_loops import may_loop_over_beliefs, with_sound_loops
from regardless.engines.requests.request import Request, Result
from regardless.search.andor.ao_star import Search


def solve(request: Request) -> Result:
    objective = request.objective
    policy = Search(
        request.space,
        cyclic=not objective.is_strong,
        optimal=objective.optimal,
        guided=request.heuristic is not None,
    ).run()
    if may_loop_over_beliefs(request) and (policy is not None or objective.unfair):
        return Result.of_complete_search(with_sound_loops(request, policy))
    return Result.of_complete_search(policy)
