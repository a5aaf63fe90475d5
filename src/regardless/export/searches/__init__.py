"""Pictures of a search, and not of its plan."""
