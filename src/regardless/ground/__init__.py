"""A checked model to a ground task over integers, and how its states change."""
