resources: [../base]
namePrefix: overlaid-
