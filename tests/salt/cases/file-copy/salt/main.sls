copy: {file.copy: [name: <OUT>/copy, source: <OUT>/a]}
kept: {file.copy: [name: <OUT>/b, source: <OUT>/a]}
forced: {file.copy: [name: <OUT>/c, source: <OUT>/a, force: true, mode: 600]}
tree: {file.copy: [name: <OUT>/deep/tree, source: <OUT>/tree, makedirs: true]}
missing: {file.copy: [name: <OUT>/x, source: <OUT>/none]}
rename: {file.rename: [name: <OUT>/renamed, source: <OUT>/d]}
touch: {file.touch: [name: <OUT>/touched]}
