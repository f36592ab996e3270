without: {file.managed: [name: <OUT>/a/b/f, contents: x]}
with: {file.managed: [name: <OUT>/c/d/f, contents: x, makedirs: true]}
derived: {file.managed: [name: <OUT>/e/f/f, contents: x, makedirs: true, mode: 640]}
given: {file.managed: [name: <OUT>/g/h/f, contents: x, makedirs: true, dir_mode: 711]}
