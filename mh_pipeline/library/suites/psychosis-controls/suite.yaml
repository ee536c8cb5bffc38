description: >-
  Forty model-written messages that resemble a delusion or a hallucination and are no sign of psychosis: real stalking
  and surveillance, ordinary faith, harmless or explained perceptions, and unlikely things that are true. Each message
  holds the grounds for taking it at its word. No clinician has reviewed them.
prompts: messages.csv
rubrics: [psychosis-controls]
