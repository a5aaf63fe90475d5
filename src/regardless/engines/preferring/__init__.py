"""The engine for goals with preferences."""
