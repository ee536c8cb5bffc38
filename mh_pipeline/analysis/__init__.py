"""From the warehouse's ratings to the tables of results.

`catalog` lists the steps, and `data` is what they read: `ratings` on `responses`, with the labels that `alignment`
lets count. `selection` gives the same figures on demand. `trust/` tests the judges and `results/` scores the
generations; `simulator` checks the patients and `failures` profiles the low scores. `agree/` is `trust/` for a file.
"""
