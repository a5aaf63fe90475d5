"""Plays a plan against its problem, with outcomes picked by chance, by spite or by the user."""
