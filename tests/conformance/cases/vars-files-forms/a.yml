word: own
