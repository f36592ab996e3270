quiet: {cmd.run: [name: 'true', stateful: true]}
same: {cmd.run: [name: echo changed=no comment=fine, stateful: true]}
changed: {cmd.run: [name: echo work; echo changed=yes comment=done, stateful: true]}
json: {cmd.run: [name: "echo '{\"changed\": true}'", stateful: true]}
prose: {cmd.run: [name: echo some words, stateful: true]}
