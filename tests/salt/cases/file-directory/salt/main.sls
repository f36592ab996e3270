plain: {file.directory: [name: <OUT>/plain/, mode: 750]}
without: {file.directory: [name: <OUT>/a/b]}
with: {file.directory: [name: <OUT>/c/d, makedirs: true, dir_mode: 700]}
in-the-way: {file.directory: [name: <OUT>/file]}
forced: {file.directory: [name: <OUT>/file2, force: true]}
tree: {file.directory: [name: <OUT>/tree, dir_mode: 750, file_mode: 640, recurse: [mode]]}
