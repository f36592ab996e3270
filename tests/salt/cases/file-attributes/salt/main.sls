mode: {file.managed: [name: <OUT>/old, mode: 0600]}
kept: {file.managed: [name: <OUT>/kept, contents: new, replace: false, mode: 640]}
made: {file.managed: [name: <OUT>/made, contents: new, replace: false]}
uncreated: {file.managed: [name: <OUT>/uncreated, contents: new, create: false]}
rewritten: {file.managed: [name: <OUT>/script, contents: new]}
through: {file.managed: [name: <OUT>/link, contents: through]}
folder: {file.managed: [name: <OUT>, contents: x]}
relative: {file.managed: [name: relative, contents: x]}
