new: {file.symlink: [name: <OUT>/new, target: none]}
moved: {file.symlink: [name: <OUT>/link, target: <OUT>/file]}
blocked: {file.symlink: [name: <OUT>/file, target: x]}
forced: {file.symlink: [name: <OUT>/other, target: x, force: true]}
deep: {file.symlink: [name: <OUT>/a/b, target: x, makedirs: true]}
shallow: {file.symlink: [name: <OUT>/c/d, target: x]}
