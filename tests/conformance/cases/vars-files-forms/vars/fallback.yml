word: fallback
