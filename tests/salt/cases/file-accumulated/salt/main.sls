first: {file.accumulated: [name: lines, filename: <OUT>/all, text: one, require_in: [file: all]]}
second: {file.accumulated: [name: lines, filename: <OUT>/all, text: [two, one, 3], watch_in: [file: all]]}
other: {file.accumulated: [filename: <OUT>/all, text: x, require_in: [file: all]]}
orphan: {file.accumulated: [filename: <OUT>/all, text: x]}
all: {file.managed: [name: <OUT>/all, source: salt://all.j2, template: jinja]}
none: {file.managed: [name: <OUT>/none, source: salt://all.j2, template: jinja]}
b1: {file.accumulated: [filename: <OUT>/block, text: [b1, more], require_in: [file: block]]}
b2: {file.accumulated: [filename: <OUT>/block, text: b2, require_in: [file: block]]}
b3: {file.accumulated: [filename: <OUT>/block, text: b3, require_in: [file: all]]}
block: {file.blockreplace: [name: <OUT>/block, marker_start: '# start', marker_end: '# end', content: own]}
