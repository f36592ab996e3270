var: outer
crossed: outer-var
