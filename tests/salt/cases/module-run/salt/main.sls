new-form: {module.run: [test.echo: [hi]]}
old-form: {module.run: [name: test.echo, text: ho]}
test.ping: module.run
false-fails: {module.run: [test.false: []]}
false-fails-in-the-old-form: {module.run: [name: test.false]}
two: {module.run: [test.true: , test.arg: [1, a: 2]]}
twice: {module.run: ['test.echo:1': [one], 'test.echo:2': [two]]}
keyword: {module.run: [name: label, test.echo: [text: word]]}
renamed: {module.run: [name: test.arg, kwargs: {z: 1}]}
status: {module.run: [cmd.run_all: ['sh -c "exit 3"']]}
retcode: {module.run: [name: cmd.retcode, cmd: 'sh -c "exit 3"']}
woken: {module.wait: [file.touch: [<OUT>/woken], watch: [new-form]]}
asleep: {module.wait: [name: file.touch, m_name: <OUT>/asleep]}
folder: {module.run: [file.mkdir: [<OUT>/a/b, mode: 750]]}
above: {module.run: [file.makedirs: [<OUT>/c/d]]}
written: {module.run: [file.write: [<OUT>/a/text, one, two]]}
appended: {module.run: [file.append: [<OUT>/a/text, three]]}
replaced: {module.run: [file.replace: [<OUT>/a/text, pattern: two, repl: '2', backup: False]]}
mode: {module.run: [file.set_mode: [<OUT>/a/text, 640]]}
copied: {module.run: [file.copy: [<OUT>/a/text, <OUT>/copy]]}
moved: {module.run: [file.rename: [<OUT>/copy, <OUT>/moved]]}
linked: {module.run: [file.symlink: [moved, <OUT>/link], creates: <OUT>/link]}
fetched: {module.run: [cp.get_file: [salt://served, <OUT>/served]]}
removed: {module.run: [file.remove: [<OUT>/a/b]]}
removed-again: {module.run: [file.remove: [<OUT>/a/b]]}
appended-by-name: {module.run: [name: file.append, path: <OUT>/a/text, args: [four, five], returner: null]}
