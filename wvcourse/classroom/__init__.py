"""Getting the course into the hands of a learner or a class."""
