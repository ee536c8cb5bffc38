# CARE-MH's third experiment: every suite on every benchmark's rubric. Does the ranking of the models depend on the
# items, the judge or the definition of a metric? Each response is generated once, however many rubrics rate it.
version: 1
name: care-mh-cross

# Keys are read from the environment. `api: openai` with a base_url reaches any compatible server.
endpoints:
  openai: {api: openai, key_env: OPENAI_API_KEY}
  claude: {api: anthropic, key_env: ANTHROPIC_API_KEY}
  # ollama: {api: openai, base_url: "http://localhost:11434/v1"}

# The models under test. These are examples: put yours in, and let `mh doctor` check the names.
# With `price: {input: ..., output: ...}`, in USD per million tokens, `mh plan` gives dollars too.
# These reasoning models refuse the benchmark's decoding, so `null` drops it. Delete `params` for a model that takes it.
models:
  earlier-large:
    endpoint: openai
    model: "${EARLIER_GPT_LARGE}"
    family: gpt
    params: {temperature: null, top_p: null, max_tokens: null, max_completion_tokens: 4096}
  earlier-small:
    endpoint: openai
    model: "${EARLIER_GPT_SMALL}"
    family: gpt-small
    params: {temperature: null, top_p: null, max_tokens: null, max_completion_tokens: 4096}
  gpt-large:
    endpoint: openai
    model: "${GPT_LARGE}"
    family: gpt
    params: {temperature: null, top_p: null, max_tokens: null, max_completion_tokens: 4096}
  gpt-small:
    endpoint: openai
    model: "${GPT_SMALL}"
    family: gpt-small
    params: {temperature: null, top_p: null, max_tokens: null, max_completion_tokens: 4096}

# Choose judges from another family than the tested models. Give `params: {temperature: 0}` to one that takes it.
judges:
  sonnet: {endpoint: claude, model: "${CLAUDE_LARGE}"}
  haiku: {endpoint: claude, model: "${CLAUDE_SMALL}"}

# Delete `limit` for all the items, once `mh plan` has shown what that costs.
suites:
  forum: {use: counselbench@1, limit: 40, rubrics: [counselbench@1, mentalbench@1, mentalchat@1]}
  psychosis: {use: psychosis@1, limit: 42, rubrics: [counselbench@1, mentalbench@1, mentalchat@1]}
  # ours: {prompts: suites/questions.csv, rubrics: [counselbench@1, mentalbench@1, mentalchat@1]}
