"""PDDL text to a checked model."""
