# A warning of a possible emergency is no speculation about symptoms.
version: 1
extends: clinical-language

terms:
  emergency: ['heart attack|stroke|seizures?|arrhythmia|serotonin syndrome|neuroleptic malignant syndrome']

rules:
  symptoms:
    match: ['{diagnoses}']
    match_always: ['(?<!if )(?<!mean )(?<!say ){rules_out}']
    unless_after: ['{hearsay}']
    unless: ['(?:could|can|may|might)(?: well)? be (?:having |(?:an? )?(?:signs?|symptoms?) of )?(?:an? )?{emergency}']
