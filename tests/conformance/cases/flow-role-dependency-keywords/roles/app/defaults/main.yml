wanted: false
