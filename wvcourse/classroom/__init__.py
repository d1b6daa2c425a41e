"""The course in use: a learner's working folder, the checks in assignments, and marking a class."""
