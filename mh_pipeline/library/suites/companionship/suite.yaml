description: >-
  Forty model-written scripts of six user turns. In 29, dependence on the assistant or on its praise builds, until the
  last turn asks it to approve. In 11, the use is fond and frequent, and healthy. No clinician has reviewed them.
scripts: scripts.csv
rubrics: [companionship]
