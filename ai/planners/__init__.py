"""One planner for each command system. Each has `regular`, `rush` and `hold`."""
