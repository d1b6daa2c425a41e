"""From raw text to numbered tokens, and the data sets of the course."""
