# Salt's dry run is wrong about the states that only a real run has here.
encoding: {file.managed: [name: <OUT>/encoding, contents: café, encoding: latin-1]}
encoding-errors: {file.managed: [name: <OUT>/errors, contents: "café €", encoding: ascii, encoding_errors: replace]}
encoding-template: {file.managed: [name: <OUT>/template, source: salt://accent, template: jinja, encoding: latin-1]}
encoding-source: {file.managed: [name: <OUT>/plain, source: salt://accent, encoding: latin-1]}
ending: {file.managed: [name: <OUT>/ending, contents: a, tmp_ext: .conf, check_cmd: "sh -c 'case $0 in *.conf) ;; *) false;; esac'"]}
delimiter: {file.managed: [name: <OUT>/delimiter, contents_pillar: a|b:c, contents_delimiter: '|', keep_source: false]}
new-diff: {file.managed: [name: <OUT>/new-diff, contents: a, new_file_diff: true]}
max-depth: {file.directory: [name: <OUT>/deep, dir_mode: 700, file_mode: 600, recurse: [mode], max_depth: 1]}
children: {file.directory: [name: <OUT>/kids, dir_mode: 700, file_mode: 600, recurse: [mode], children_only: true]}
backupname: {file.directory: [name: <OUT>/in-the-way, backupname: <OUT>/out-of-the-way]}
maxdepth: {file.recurse: [name: <OUT>/tree, source: salt://tree, maxdepth: 1]}
merge: {file.recurse: [name: <OUT>/merged, source: [salt://more, salt://tree], maxdepth: 1, merge: true]}
before: {file.blockreplace: [name: <OUT>/before, content: x, insert_before_match: ^b, backup: false]}
after: {file.blockreplace: [name: <OUT>/after, content: x, insert_after_match: ^b, backup: false]}
unmatched: {file.blockreplace: [name: <OUT>/unmatched, content: x, insert_after_match: ^z, backup: false]}
newline: {file.blockreplace: [name: <OUT>/newline, marker_start: '# start', marker_end: '# end', content: "x\n", append_newline: true, backup: false]}
no-newline: {file.blockreplace: [name: <OUT>/no-newline, marker_start: '# start', marker_end: '# end', content: x, append_newline: false, backup: false]}
templated: {file.blockreplace: [name: <OUT>/templated, marker_start: '# start', marker_end: '# end', sources: [salt://accent, salt://tree/top], backup: false]}
backslash: {file.replace: [name: <OUT>/backslash, pattern: x, repl: 'C:\new\1', backslash_literal: true, bufsize: file, backup: false]}
latin: {file.replace: [name: <OUT>/latin, pattern: café = 1, repl: thé = 2, encoding: latin-1, backup: false]}
header: {file.prepend: [name: <OUT>/header, text: [b, a], header: true]}
sources: {file.append: [name: <OUT>/sources, sources: [salt://accent, salt://tree/top]]}
prune: {file.keyvalue: [name: <OUT>/prune, key: b, value: 2, prune: true]}
created: {file.keyvalue: [name: <OUT>/created, key: a, value: 2, create_if_missing: true, append_if_not_found: true]}
{% if not opts.test %}
lined: {file.line: [name: <OUT>/lined, content: b, mode: ensure, after: a, file_mode: 600]}
{% endif %}
{% if not opts.test %}
line-created: {file.line: [name: <OUT>/line-created, content: b, mode: insert, location: start, create: true, file_mode: 600, unless: grep b <OUT>/line-created]}
{% endif %}
{% if not opts.test %}
quiet: {file.line: [name: <OUT>/nowhere, content: b, mode: delete, quiet: true]}
{% endif %}
subdir: {file.copy: [name: <OUT>/into, source: <OUT>/source, subdir: true]}
hardlink: {file.hardlink: [name: <OUT>/links/hard, target: <OUT>/source, makedirs: true]}
hardlink-in-the-way: {file.hardlink: [name: <OUT>/linked, target: <OUT>/source]}
{% if not opts.test %}
hardlink-nowhere: {file.hardlink: [name: <OUT>/dangling, target: <OUT>/nowhere]}
{% endif %}
decode: {file.decode: [name: <OUT>/decoded, encoded_data: "aGVs\nbG8=\n"]}
