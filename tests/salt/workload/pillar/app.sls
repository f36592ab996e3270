app:
  port: 8000
  parts: [api, web, jobs, mail, search]
