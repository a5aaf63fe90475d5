"""The planner inside other libraries. Each needs its extra."""
