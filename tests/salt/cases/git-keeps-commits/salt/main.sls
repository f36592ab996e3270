kept: {git.latest: [name: <CASE>/origin, target: <CASE>/kept]}
reset: {git.latest: [name: <CASE>/origin, target: <CASE>/reset, force_reset: true]}
behind: {git.latest: [name: <CASE>/origin, target: <CASE>/behind]}
seen: {cmd.run: [name: cat kept/f reset/f behind/f > <OUT>/seen, cwd: <CASE>]}
