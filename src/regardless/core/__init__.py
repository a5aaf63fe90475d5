"""What every search shares: the budget, the Space interface and basic containers."""
