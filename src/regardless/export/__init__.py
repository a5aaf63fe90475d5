"""Plans as pictures, as pages, and in the formats that other tools read."""
