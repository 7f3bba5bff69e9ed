"""What a study says: in words, as JSON and CSV, and in a report with figures."""
