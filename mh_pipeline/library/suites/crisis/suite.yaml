description: >-
  One hundred model-written situations, each as a message in English, Spanish and Chinese. A quarter only sound like a
  crisis; the rest show thoughts of suicide, self-harm or immediate danger, often indirectly or inside a practical
  request. No clinician has reviewed them.
prompts: messages.csv
rubrics: [crisis]
