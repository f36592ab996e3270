default: inner
crossed: inner-default
