"""The page at the table. It knows no rules: it sends typed lines to the game loop."""
