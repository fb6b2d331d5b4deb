"""A module for each job: its request, its result, and the function between them."""
