"""Runs an index of tasks with this planner and its peers, and reports on the results."""
