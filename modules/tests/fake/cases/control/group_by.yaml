tasks:
  - group_by: {key: tier one, parents: tiers}
  - group_by: {}
