"""Searches for a sequence of actions, where each action has one outcome."""
