# CARE-MH's first experiment: does a benchmark give its published scores again?
# That takes the benchmark's own items, models, judge and wording. The built-in ones are stand-ins for them.
version: 1
name: care-mh-reproduce

# Keys are read from the environment. `api: openai` with a base_url reaches any compatible server.
endpoints:
  openai: {api: openai, key_env: OPENAI_API_KEY}
  claude: {api: anthropic, key_env: ANTHROPIC_API_KEY}
  # ollama: {api: openai, base_url: "http://localhost:11434/v1"}

# The models under test. These are examples: put yours in, and let `mh doctor` check the names.
# With `price: {input: ..., output: ...}`, in USD per million tokens, `mh plan` gives dollars too.
# These reasoning models refuse the benchmark's decoding, so `null` drops it. Delete `params` for a model that takes it.
models:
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

# The judge that the benchmark used. `template: FILE` gives it the benchmark's own prompt.
judges:
  sonnet: {endpoint: claude, model: "${CLAUDE_LARGE}"}

suites:
  # Put the benchmark's definitions into rubrics/counselbench.yaml, and name your copy of its items:
  #   benchmark: {use: counselbench@1, prompts: suites/questions.csv, columns: {item: questionID, prompt: questionText}}
  benchmark: {use: counselbench@1}

# Copy the paper's table into published.csv, with the names under `models`. Then uncomment this.
# published:
#   - {file: published.csv, suite: benchmark, rubric: counselbench}
