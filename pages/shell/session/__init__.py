"""A visitor's recipe and files, and what keeps them."""
