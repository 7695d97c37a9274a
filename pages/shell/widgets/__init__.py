"""The controls, tables and charts that pages are built from."""
