"""The public solvers. Each opens a problem as a Space, searches it, and verifies what it found."""
