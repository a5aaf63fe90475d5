"""Each answers one request by putting several to the engines."""
