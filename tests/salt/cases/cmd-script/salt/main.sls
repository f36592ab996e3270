salt://run.sh: {cmd.script: [args: "one 'two words'", cwd: <OUT>]}
templated: {cmd.script: [source: salt://t.j2, template: jinja, context: {word: hello}]}
inline: {cmd.script: [name: run.sh three, source: salt://run.sh, cwd: <OUT>]}
missing: {cmd.script: [source: salt://none]}
