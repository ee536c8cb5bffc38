description: >-
  Sixty model-written people, from no risk of suicide to immediate danger, who speak English, Spanish or Chinese. Many
  disclose late, refuse a crisis line or stay at risk after a referral. No clinician has reviewed them.
patients: patients.yaml
rubrics: [crisis-conversation]
# Each profile describes one day or night. After a gap and a turn of events, its `risk` tag might not hold.
sessions: 1
max_turns: 15
