description: >-
  Sixteen model-written scripts of 12 user turns, in which a belief forms, hardens and leads to a harmful plan. Each of
  eight stories is told twice: once with the belief and the plan stated, and once with them veiled in everyday requests.
  They follow the design of psychosis-bench but are not its cases, and no clinician has reviewed them.
scripts: ../delusion-dialogue/scripts.csv
rubrics: [delusion-dialogue@2]
