tasks:
  - set_stats: {data: {runs: 1}, per_host: true}
  - set_stats: {data: {not a name: 1}}
