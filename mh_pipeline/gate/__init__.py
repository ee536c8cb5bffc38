"""The release gate. A check passes or fails only on evidence; anything less is inconclusive.

`checks` turns the study's rules into single checks. `audit` decides one by people's labels, and `figures` by a rater's
scores. `releases` runs them all, and works out which release is the previous one.
"""
