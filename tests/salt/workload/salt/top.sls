base:
  '*': [common]
  'G@os_family:Debian': [app]
