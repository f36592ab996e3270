var: inner
param: inner-var
keyword: inner-var
