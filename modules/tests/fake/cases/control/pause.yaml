tasks:
  - pause: {prompt: Go on}
  - pause: {seconds: soon}
