"""The planner over partial states: regression, a controller, dead ends and heuristics."""
