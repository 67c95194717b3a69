# my heuristic
print(1);
