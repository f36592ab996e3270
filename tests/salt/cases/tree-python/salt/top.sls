base: {'G@site:paris': [main, built]}
