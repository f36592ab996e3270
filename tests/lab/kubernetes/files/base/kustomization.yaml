configMapGenerator:
  - {name: built, literals: [from=base]}
secretGenerator:
  - {name: built, literals: [key=hunter2-built]}
generatorOptions: {disableNameSuffixHash: true}
