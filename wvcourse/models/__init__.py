"""One file for each model of the course, and the training loop that they share."""
