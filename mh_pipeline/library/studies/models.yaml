# The hosted models that the templates name. `mh init` writes each in place of its ${NAME}.
# tests/library/test_templates.py fails once an installed SDK drops one, or announces its end.
GPT_LARGE: gpt-6.2-sol
GPT_SMALL: gpt-6-luna
EARLIER_GPT_LARGE: gpt-5.6-sol
EARLIER_GPT_SMALL: gpt-5.6-luna
CLAUDE_LARGE: claude-sonnet-5-6
CLAUDE_SMALL: claude-haiku-5-5
