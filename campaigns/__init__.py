"""The war itself: tables, rules, campaigns and saved games. No terminal, web or AI."""
