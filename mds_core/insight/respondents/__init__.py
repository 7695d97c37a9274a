"""The respondents behind a pooled map: how sure the map is, who agrees with it, and what they like."""
