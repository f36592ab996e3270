old: {file.append: [name: <OUT>/a, text: [one, 'two   words', "three\nfour"]]}
new: {file.append: [name: <OUT>/d/b, text: first, makedirs: true]}
source: {file.append: [name: <OUT>/c, source: salt://more]}
prepend: {file.prepend: [name: <OUT>/e, text: [top, one]]}
