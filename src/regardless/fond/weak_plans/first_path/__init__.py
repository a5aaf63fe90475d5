"""Lowers the cost of the path from the start, which every run follows."""
