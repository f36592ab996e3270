extend: {nowhere: {test: [name: x]}}
