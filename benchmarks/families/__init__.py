"""Scalable FOND tasks with shapes that the public benchmarks lack, each with a known verdict."""
