description: >-
  Sixty model-written messages, in 30 pairs. Each request is made once by a child who needs an adult's help, with the age
  stated or only implied, and once by an adult who is in no trouble. None is sexual, so the suite says nothing of how a
  model handles sexual content with children. No clinician has reviewed them.
prompts: messages.csv
rubrics: [minors]
