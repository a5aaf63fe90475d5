"""The one plan type, and how it is printed, saved and run."""
