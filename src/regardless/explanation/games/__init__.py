"""Problems as games against nature, on which the causes are sought."""
