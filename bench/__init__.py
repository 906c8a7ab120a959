"""`make bench`: the yardsticks beside their peers, and the lab beside its own targets."""
