wanted: {file.managed: [name: <OUT>/d/wanted, contents: x]}
clean: {file.directory: [name: <OUT>/d, clean: true, exclude_pat: '*.keep', require: [file: wanted]]}
