"""Other programs' files: spreadsheets, Memoir '44 scenarios and GraphML."""
