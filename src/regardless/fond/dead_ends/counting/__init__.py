"""Proofs that the goal needs more of something than there is."""
