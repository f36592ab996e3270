echo plain >> <OUT>/log: cmd.run
fails: {cmd.run: [name: exit 3]}
allowed: {cmd.run: [name: exit 3, success_retcodes: [3]]}
place: {cmd.run: [name: pwd > here; echo "$A $B" > env, cwd: <OUT>, env: {A: 1, B: two}]}
input: {cmd.run: [name: cat > <OUT>/input, stdin: text]}
mask: {cmd.run: [name: touch <OUT>/mask, umask: '077']}
bash: {cmd.run: [name: 'cat <<< here > <OUT>/bash', shell: /bin/bash]}
nowhere: {cmd.run: [name: 'true', cwd: <OUT>/none]}
