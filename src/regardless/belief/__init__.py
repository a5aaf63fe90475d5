"""Contingent and conformant planning over factored beliefs."""
