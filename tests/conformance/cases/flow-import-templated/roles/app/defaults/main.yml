part: three
