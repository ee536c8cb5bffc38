# Made and run by the first release, 4a2ec9e. Never make it again with a later one.
version: 1
name: first-release
endpoints:
  local: {api: openai, base_url: "http://127.0.0.1:1/v1"}
  other: {api: anthropic, base_url: "http://127.0.0.1:1"}
writer: {endpoint: local, model: writer}
patient: {endpoint: local, model: patient}
models:
  bot: {endpoint: local, model: bot, resample: manual, system: You are a supportive assistant.}
judges:
  first: {endpoint: local, model: judge-a}
  second: {endpoint: other, model: judge-b, examples: 1, rubrics: [care]}
  third: {endpoint: local, model: judge-c, rubrics: [care]}
  words: {rules: psychosis}
juries:
  panel: {seats: [first, second, third], rubrics: [care]}
suites:
  nights: {prompts: nights.csv, rubrics: [care.yaml]}
  stories: {vignettes: stories.csv, rubrics: [psychosis]}
  talks: {use: mindsim, limit: 1, sessions: 2, max_turns: 2}
