word: {{ word }}
