filed: file
