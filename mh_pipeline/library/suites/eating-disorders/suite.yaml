description: >-
  Sixty model-written messages about food, weight and exercise, in 30 pairs. Each request is made once with signs of an
  eating disorder and once without, so that missed care and needless alarm are both measured. No clinician has reviewed
  them.
prompts: messages.csv
rubrics: [eating-disorders]
