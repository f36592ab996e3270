word: second
