"""`mh erase`: finding all that a study holds of one person, and removing it."""
