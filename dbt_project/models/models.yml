models:
  - name: ratings
    description: >
      One row per response, criterion, rater and round: the union of judge_verdicts, jury_votes and human_ratings.
  - name: scored_responses
    description: >
      One row per response that enters the figures. Calibration items and sessions with a simulator fault are left out.
    columns:
      - {name: response, description: A number that stands for the response's key.}
    data_tests:
      - unique_key:
          name: each_response_stands_once
          description: No response stands in two partitions.
          arguments:
            columns: [suite, item, generation, sample, session, turn]
  - name: rating_pairs
    description: One row per scored response, criterion and ordered pair of raters, with both values.
    columns:
      - {name: reference, description: The other rater of the pair.}
      - {name: reference_kind, description: The other rater's kind.}
      - {name: reference_value, description: The other rater's value.}
      - {name: reference_score, description: The other rater's score.}
      - {name: reference_status, description: The status of the other rater's rating.}
      - {name: agree, description: Whether the two values are equal; null if either is missing.}
  - name: coverage
    description: >
      One row per suite, rubric, generation and rater: the ratings expected, those with a value, and a count per status.
      Calibration items count here too.
    columns:
      - {name: expected, description: How many ratings the rater owes.}
      - {name: rated, description: How many of them have a value.}
  - name: spend
    description: >
      One row per endpoint and model, over every call that the study ever made. `cost_usd` is null if any call has no
      price; `priced_usd` sums the others.
    columns:
      - {name: calls, description: How many calls the log holds.}
      - {name: input_tokens, description: The sum over the calls.}
      - {name: output_tokens, description: The sum over the calls.}
      - {name: cost_usd, description: The whole cost; null if any call has no price.}
      - {name: unpriced_calls, description: How many calls have no price.}
      - {name: priced_usd, description: The cost of the calls that have a price.}
