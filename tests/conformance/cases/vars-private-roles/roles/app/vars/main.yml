var: seen
