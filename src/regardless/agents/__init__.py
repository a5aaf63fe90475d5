"""Agents, and an environment to try them in. An agent is any function from percept to action."""

from regardless.agents.environment import (
    AdversarialNature,
    Episode,
    RandomNature,
    ScriptedNature,
    run,
)
from regardless.agents.online import Learning, LrtaStar, OnlineDepthFirst
from regardless.agents.programs import GoalBased, ModelBased, Reflex, TableDriven, UtilityBased

__all__ = [
    "AdversarialNature",
    "Episode",
    "GoalBased",
    "Learning",
    "LrtaStar",
    "ModelBased",
    "OnlineDepthFirst",
    "RandomNature",
    "Reflex",
    "ScriptedNature",
    "TableDriven",
    "UtilityBased",
    "run",
]
