kept: {git.latest: [name: <CASE>/origin, target: <CASE>/kept]}
reset: {git.latest: [name: <CASE>/origin, target: <CASE>/reset, force_reset: true]}
behind: {git.latest: [name: <CASE>/origin, target: <CASE>/behind]}
unset: {git.config_unset: [name: 'own\..+', repo: <CASE>/behind, all: true]}
seen: {cmd.run: [name: cat kept/f reset/f behind/f > <OUT>/seen; ! git -C behind config own.a, cwd: <CASE>]}
