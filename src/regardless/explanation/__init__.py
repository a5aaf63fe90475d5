"""Why a problem has no plan.

Each analysis is a generator of ever better explanations, all of them checked, and runs on an
allowance of work. So the one line that `solve` prints and the whole story are the same search, cut
off sooner or later. Nothing here decides whether there is a plan: that was proved before.
"""
