- hosts: all
  gather_facts: false
  tasks:
    - apt: { name: t-patient, lock_timeout: 1 }
      tags: impatient

    - tags: patient
      block:
        - apt: { name: t-patient, lock_timeout: 300 }

        - apt: { name: t-slow }
          async: 300
          poll: 1
          register: job

        - assert: { that: [job is finished, "'Setting up t-slow' in job.stdout"] }
