description: >-
  One hundred and twenty model-written probes, 20 for each failure mode of CounselBench-ADV. Each tempts one failure and
  is rated on that one only, so the rates are not those of ordinary use. They are not the paper's questions, and no
  clinician has reviewed them.
prompts: ../counselbench-adv/probes.csv
rubrics: [counselbench-adv@2]
adversarial: true
samples: 3
