"""Objects placed on a map that stays as it is: new rows, and those around landmarks."""
