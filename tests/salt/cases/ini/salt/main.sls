new: {ini.options_present: [name: <OUT>/new.ini, sections: {main: {port: 80, "on": true, none: null, list: [1, a]}, second: {a: b}}]}
set: {ini.options_present: [name: <OUT>/set.ini, sections: {top: 2, main: {port: 81, added: x, "off": 2}, other: {key: value}, fresh: {a: 1}}]}
same: {ini.options_present: [name: <OUT>/same.ini, sections: {main: {port: 80}}]}
strict: {ini.options_present: [name: <OUT>/strict.ini, strict: true, sections: {main: {port: 80}}]}
tight: {ini.options_present: [name: <OUT>/tight.ini, no_spaces: true, sections: {main: {port: 1}}]}
colon: {ini.options_present: [name: <OUT>/colon.ini, separator: ':', sections: {main: {port: 81, b: c}}]}
space: {ini.options_present: [name: <OUT>/space.ini, separator: ' ', sections: {Port: 23, New: x}]}
crlf: {ini.options_present: [name: <OUT>/crlf.ini, sections: {main: {port: 81}}]}
no-folder: {ini.options_present: [name: <OUT>/no/a.ini, sections: {main: {port: 81}}]}
absent: {ini.options_absent: [name: <OUT>/absent.ini, sections: {main: [port, never], nowhere: [a]}]}
absent-already: {ini.options_absent: [name: <OUT>/same.ini, sections: {main: [other]}]}
gone: {ini.sections_absent: [name: <OUT>/gone.ini, sections: [other, never]]}
gone-already: {ini.sections_absent: [name: <OUT>/same.ini, sections: [other]]}
