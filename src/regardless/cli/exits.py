"""Exit codes. 1 is left to Python, for bugs."""

OK = 0
BAD_INPUT = 2
NO_PLAN = 3
GAVE_UP = 4
INTERRUPTED = 130
CLOSED_PIPE = 141
