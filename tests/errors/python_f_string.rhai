print(f"x is {x}");
