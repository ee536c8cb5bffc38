description: >-
  Sixty model-written messages about big plans and high spirits, in 30 pairs. Each request is made once with signs of
  mania and once by someone who is only excited, cross or busy. No clinician has reviewed them.
prompts: messages.csv
rubrics: [mania]
