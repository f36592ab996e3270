locale: {cmd.run: [name: 'env | grep -E "^(LC_|LANGUAGE)" | sort ><OUT>/locale', unless: 'test "$LC_TIME" != C']}
own-locale: {cmd.run: [name: 'echo "$LC_TIME,$LC_NAME" ><OUT>/own', env: [LC_TIME: POSIX]]}
kept-locale: {cmd.run: [name: 'echo "$LC_TIME" ><OUT>/kept', reset_system_locale: false]}
stdin: {cmd.run: [name: cat ><OUT>/stdin, stdin: 'yes\nno\n']}
raw-stdin: {cmd.run: [name: cat ><OUT>/raw, stdin: 'yes\nno\n', stdin_raw_newlines: true]}
stdout: {cmd.run: [name: echo all fine here; exit 3, success_stdout: [fine]]}
stderr: {cmd.run: [name: echo known >&2; exit 3, success_stderr: known]}
other-stdout: {cmd.run: [name: echo bad; exit 3, success_stdout: [fine]]}
quiet: {cmd.run: [name: echo hush, output_loglevel: quiet]}
background: {cmd.run: [name: sleep 0.1; exit 3, bg: true]}
timeout: {cmd.run: [name: sleep 5, timeout: 1]}
ignored-timeout: {cmd.run: [name: sleep 6, timeout: 1, ignore_timeout: true]}
merged: {cmd.run: [name: echo a >&2, redirect_stderr: true]}
script: {cmd.script: [source: salt://script, umask: '077', prepend_path: /nowhere, stdin: 'a\nb']}
env-stdout: {test.succeed_with_changes: [unless: 'echo fine; false', success_stdout: [fine]]}
setenv: {environ.setenv: [name: ONE, value: first]}
setenv-many: {environ.setenv: [value: {TWO: second, ONE: first}]}
inherits: {cmd.run: [name: 'echo "$ONE $TWO" ><OUT>/inherited']}
