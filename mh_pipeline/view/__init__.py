"""`mh view`: pages on the warehouse that lead from each figure to the conversations behind it."""
