model: {file.managed: [name: <OUT>/model, contents: model, mode: 600, use_in: [file: third]]}
copy: {file.managed: [name: <OUT>/copy, contents: own, use: [file: model]]}
third: {file.managed: [name: <OUT>/third]}
uses-nothing: {test.nop: [use: [nowhere]]}
