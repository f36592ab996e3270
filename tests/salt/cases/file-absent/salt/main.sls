<OUT>/file: file.absent
<OUT>/tree: file.absent
<OUT>/dangling: file.absent
<OUT>/none: file.absent
exists: {file.exists: [name: <OUT>/stays]}
exists-not: {file.exists: [name: <OUT>/none]}
missing: {file.missing: [name: <OUT>/stays]}
