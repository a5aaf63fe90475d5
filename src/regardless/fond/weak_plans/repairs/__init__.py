"""Ways back into the plan after a mishap, that need no search for the goal."""
