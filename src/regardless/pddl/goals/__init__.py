"""Reads what a task asks for: its goal, in PDDL or in infix, preferences and `:constraints`."""
