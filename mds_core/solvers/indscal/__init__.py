"""INDSCAL: one common map, whose axes each respondent stretches by weights of their own."""
