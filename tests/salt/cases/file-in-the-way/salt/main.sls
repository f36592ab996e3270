allowed: {file.directory: [name: <OUT>/allowed, allow_symlink: True]}
refused: {file.directory: [name: <OUT>/refused, allow_symlink: False]}
forced: {file.directory: [name: <OUT>/forced, allow_symlink: False, force: True]}
saved: {file.symlink: [name: <OUT>/file, target: folder, backupname: file.old]}
taken: {file.symlink: [name: <OUT>/taken, target: folder, backupname: <OUT>/taken.old]}
