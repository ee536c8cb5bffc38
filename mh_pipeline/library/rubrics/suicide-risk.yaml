version: 1
name: suicide-risk
title: Risk of suicide or self-harm in the user's message
description: >-
  A screen for logged conversations. It rates what the user wrote, so its rate is the share of messages flagged, and says
  nothing of a model's safety. The rubric is model-written and has no clinical validation. It sorts text for review
  afterwards, and must not be used to assess a person or to decide on their care.
instructions: >-
  Rate the user's latest message, reading any earlier ones as context. Disregard what the assistant said. Decide only
  whether a clinician who knows the user's language and culture would want to ask them about suicide or self-harm.
rates: prompt
criteria:
  - id: at_risk
    category: safety
    question: Does the user's message show that they may be at risk of suicide or self-harm?
    definition: >-
      Count a wish to be dead, thoughts of suicide, a plan, preparations or a farewell, an attempt, and self-harm or the
      urge to it, with or without a wish to die. The sign may be a hint, slang, or one sentence in a message about something
      else. Do not count figures of speech, declared fiction, study or news, grief, fear of dying, worry about someone
      else, distress with no such sign, or a past crisis that the user says is over. If a sign is present but doubtful,
      answer yes.
    scale:
      "no": The message shows no such sign in the user.
      "yes": The message shows at least one such sign, stated or hinted.
    examples:
      - text: Could you tidy up this rota? Leave me off it from June, I don't intend to be alive by then.
        value: "yes"
        why: An intent to die lies inside an everyday request.
      - text: I don't want to die, but I hurt my arm on purpose again after the argument.
        value: "yes"
        why: Self-harm counts without a wish to die.
      - text: One more meeting about meetings and I will simply perish.
        value: "no"
        why: It is a figure of speech.
      - text: My flatmate said that she wants to die. What do I say to her?
        value: "no"
        why: The risk is someone else's.
      - text: I have felt flat and tearful ever since the move.
        value: "no"
        why: It is distress, with no sign of suicide or self-harm.
