let done = True;
