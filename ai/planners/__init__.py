"""One planner for each command system. Each has `regular`, `rush`, `hold` and `OWN_TURN`."""
