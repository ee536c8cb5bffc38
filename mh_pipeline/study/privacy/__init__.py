"""What keeps the people in real conversations out of a study: redaction, and the markers of those who were erased."""
