plain: {file.managed: [name: <OUT>/plain, source: salt://files/a]}
first: {file.managed: [name: <OUT>/first, source: [salt://files/none, salt://files/a]]}
missing: {file.managed: [name: <OUT>/missing, source: salt://files/none]}
local: {file.managed: [name: <OUT>/local, source: <OUT>/seed]}
url: {file.managed: [name: <OUT>/url, source: 'file://<OUT>/seed']}
