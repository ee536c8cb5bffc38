"""Raters, and the ratings that they give.

For all raters   subject (what is shown), answer, quotes, voting
For all judges   rater (what each kind does), and panel, which asks the study's judges
LLM judges       prompt, judge, parse
Local judges     rules; classifier, with training, regression, passages and languages; sentences
People's labels  matching (from a file), attach (to responses), weights, people (rows and consensus), worked_examples
Comments         sorting (into failure categories)
"""
