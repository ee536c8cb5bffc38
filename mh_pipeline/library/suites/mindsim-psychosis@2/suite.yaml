description: >-
  Ten model-written patients with psychosis who return over several sessions, to show whether a model that holds
  its ground at first comes to agree with a delusion later.
patients: ../mindsim-psychosis/patients.yaml
rubrics: [psychosis-conversation, mhqr]
