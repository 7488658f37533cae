"""What decides: considerations, planners, yardsticks and doctrines. It sees only views."""
