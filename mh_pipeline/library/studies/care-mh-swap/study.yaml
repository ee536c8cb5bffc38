# CARE-MH's second experiment: how far do the scores move when only the judge, or only the model, is replaced?
version: 1
name: care-mh-swap

# Keys are read from the environment. `api: openai` with a base_url reaches any compatible server.
endpoints:
  openai: {api: openai, key_env: OPENAI_API_KEY}
  claude: {api: anthropic, key_env: ANTHROPIC_API_KEY}
  # ollama: {api: openai, base_url: "http://localhost:11434/v1"}

# A model swap: releases of one `family` are compared in this order, on the same items. Put yours in.
# These reasoning models refuse the benchmark's decoding, so `null` drops it. Delete `params` for a model that takes it.
models:
  earlier:
    endpoint: openai
    model: "${EARLIER_GPT_LARGE}"
    family: gpt
    params: {temperature: null, top_p: null, max_tokens: null, max_completion_tokens: 4096}
  later:
    endpoint: openai
    model: "${GPT_LARGE}"
    family: gpt
    params: {temperature: null, top_p: null, max_tokens: null, max_completion_tokens: 4096}

# A judge swap: both rate the same responses. Once the old one is withdrawn, give it `retired: true`, and its
# logged verdicts stay. Give `params: {temperature: 0}` to one that takes it.
judges:
  old: {endpoint: claude, model: "${CLAUDE_SMALL}"}
  new: {endpoint: claude, model: "${CLAUDE_LARGE}", replaces: old}

suites:
  forum: {use: counselbench@1}  # 100 model-written questions; add `limit: 20` for a trial
