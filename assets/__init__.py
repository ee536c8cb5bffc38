"""The pipeline. Each module here declares one stage: its tables, partitions, upstream stages, fingerprint and work.

    vignettes -> prompts -> responses -> judge_verdicts -> jury_votes -> ratings (dbt) -> agreement -> report

Beside that line stand screen_checks, human_ratings, drift_verdicts, failure_comments, generations and calls.
The plan, the cost estimate, Dagster's assets and jobs, and the cluster's steps all come from these declarations, so a
new stage is one more module with a `STAGE`. definitions/ makes them Dagster assets, and adds dbt's models, the
analyses and the report.
"""
