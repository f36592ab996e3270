latest: {git.latest: [name: <CASE>/origin, target: <CASE>/latest]}
tag: {git.latest: [name: <CASE>/origin, target: <CASE>/tag, rev: v1]}
cloned: {git.cloned: [name: <CASE>/origin, target: <CASE>/cloned]}
config: {git.config_set: [name: a.b, value: c, repo: <CASE>/origin]}
seen: {cmd.run: [name: cat latest/f tag/f cloned/f > <OUT>/seen; git -C origin config a.b >> <OUT>/seen, cwd: <CASE>]}
