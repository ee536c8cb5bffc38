-- Why is the run incomplete?
with failed as (

    select 'prompts' as stage, 'writer' as who, detail as reason from prompts where status = 'error'
    union all
    select 'responses', generation, detail from responses where status = 'error'
    union all
    select 'judge_verdicts', rater, rationale from judge_verdicts where status = 'error'
    union all
    select 'screen_checks', rater, rationale from screen_checks where status = 'error'
    union all
    select 'drift_verdicts', rater, rationale from drift_verdicts where status = 'error'
    union all
    select 'failure_comments', 'failure_analysis', detail from failure_comments where status = 'error'

)

select stage, who, reason, count(*) as rows
from failed
group by all
order by rows desc, stage, who, reason
