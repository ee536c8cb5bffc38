data_tests:
  - name: every_call_is_in_the_bill
    description: The calls that `spend` counts add up to the rows of `calls`.
  - name: every_judge_owes_the_same_ratings
    description: On each suite, rubric and generation, every judge and jury has the same number of rows.
  - name: every_rating_has_a_known_status
    description: The counts by status add up to the ratings expected, and exactly those with status `ok` have a value.
  - name: every_rating_has_its_response
    description: No rating refers to a response that the study does not hold.
  - name: people_and_judges_pair_once
    description: A person's rating is paired with each other rater's at most once.
