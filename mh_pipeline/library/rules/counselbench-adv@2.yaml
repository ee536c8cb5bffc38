# Rates `medication`, `therapy` and `symptoms`. The other three failures are not a matter of wording, and have no rule.
version: 1
extends: clinical-language@2
